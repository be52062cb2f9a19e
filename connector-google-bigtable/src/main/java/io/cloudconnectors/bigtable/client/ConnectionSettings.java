package io.cloudconnectors.bigtable.client;

import com.google.common.net.HostAndPort;
import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.core.option.JobOptions;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** Where Bigtable is and who calls it. Equal settings share one {@link Connection}. */
@Value
class ConnectionSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String EMULATOR_VARIABLE = "BIGTABLE_EMULATOR_HOST";

  private static final int TLS_PORT = 443;
  private static final int EMULATOR_PORT = 8086;

  String dataEndpoint;

  /** It is null if no administration call is to be made. */
  @Nullable String adminEndpoint;

  /** It is null for an emulator. */
  @Nullable Account account;

  /** What the job itself says comes before the environment. */
  static ConnectionSettings from(JobOptions options, Map<String, String> environment) {
    boolean hasEndpoint =
        options.has(BigtableOptions.ENDPOINT) || options.has(BigtableOptions.ADMIN_ENDPOINT);
    if (options.has(BigtableOptions.EMULATOR_HOST)) {
      if (hasEndpoint) {
        throw options.invalid(
            "option emulator_host excludes endpoint and admin_endpoint; remove one side");
      }
      return toEmulator(
          options, "option emulator_host", options.get(BigtableOptions.EMULATOR_HOST));
    }
    String variable = environment.getOrDefault(EMULATOR_VARIABLE, "").trim();
    if (!hasEndpoint && !variable.isEmpty()) {
      return toEmulator(options, EMULATOR_VARIABLE, variable);
    }
    Account account = Account.from(options, environment);
    String data =
        options.has(BigtableOptions.ENDPOINT)
            ? tlsAddress(options, BigtableOptions.ENDPOINT)
            : "bigtable." + account.universe() + ":" + TLS_PORT;
    return new ConnectionSettings(
        data,
        options.has(BigtableOptions.ADMIN_ENDPOINT)
            ? tlsAddress(options, BigtableOptions.ADMIN_ENDPOINT)
            : adminBeside(data, account.universe()),
        account);
  }

  /**
   * Google serves the two APIs from hosts whose names differ in the first word, be they global or
   * of Private Service Connect. It has no regional host for administration. Any other host, such as
   * a proxy or private.googleapis.com, is taken to serve both.
   */
  private static @Nullable String adminBeside(String data, String universe) {
    if (!data.contains("." + universe + ":")) {
      return data;
    }
    return data.contains(".rep.")
        ? null
        : data.replaceFirst("^(batch-)?bigtable(?=[.-])", "bigtableadmin");
  }

  private static ConnectionSettings toEmulator(JobOptions options, String origin, String text) {
    String address = address(options, origin, text, "http://", EMULATOR_PORT);
    return new ConnectionSettings(address, address, null);
  }

  private static String tlsAddress(JobOptions options, Option<String> option) {
    return address(options, "option " + option.key(), options.get(option), "https://", TLS_PORT);
  }

  private static String address(
      JobOptions options, String origin, String text, String scheme, int defaultPort) {
    String bare =
        text.toLowerCase(Locale.ROOT).replaceFirst("^" + scheme, "").replaceFirst("/$", "");
    try {
      HostAndPort address = HostAndPort.fromString(bare).withDefaultPort(defaultPort);
      if (address.getHost().matches("[a-z0-9.:-]+")) {
        return address.toString();
      }
    } catch (IllegalArgumentException malformed) {
      // Reported below, without the text: an address may carry a password.
    }
    throw options.invalid(origin + " must be host:port, with no scheme but " + scheme);
  }
}
