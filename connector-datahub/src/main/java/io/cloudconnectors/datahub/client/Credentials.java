package io.cloudconnectors.datahub.client;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.Secret;
import io.cloudconnectors.datahub.DataHubOptions;
import java.io.Serializable;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** An AccessKey, from the job or from Alibaba's usual environment variables. */
@Value
class Credentials implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String ID_VARIABLE = "ALIBABA_CLOUD_ACCESS_KEY_ID";
  private static final String SECRET_VARIABLE = "ALIBABA_CLOUD_ACCESS_KEY_SECRET";
  private static final String TOKEN_VARIABLE = "ALIBABA_CLOUD_SECURITY_TOKEN";

  /** OkHttp would quote any other value in the error that it throws for a header. */
  private static final Pattern PRINTABLE = Pattern.compile("[!-~]+");

  String id;
  Secret key;
  @Nullable Secret token;

  /** Returns null if the job leaves them to the environment, so that they never travel with it. */
  static @Nullable Credentials from(JobOptions options, Map<String, String> environment) {
    boolean leftOut =
        Stream.of(DataHubOptions.ACCESS_ID, DataHubOptions.ACCESS_KEY)
            .allMatch(option -> options.verbatim(option) == null);
    if (leftOut && !options.has(DataHubOptions.SECURITY_TOKEN)) {
      // Only to fail at once if the environment lacks them.
      from(environment);
      return null;
    }
    String token = options.find(DataHubOptions.SECURITY_TOKEN);
    return new Credentials(
        checked("option accessId", options.get(DataHubOptions.ACCESS_ID)),
        new Secret(checked("option accessKey", options.get(DataHubOptions.ACCESS_KEY))),
        token == null ? null : new Secret(checked("option securityToken", token)));
  }

  static Credentials from(Map<String, String> environment) {
    String id = environment.getOrDefault(ID_VARIABLE, "").trim();
    String key = environment.getOrDefault(SECRET_VARIABLE, "").trim();
    String token = environment.getOrDefault(TOKEN_VARIABLE, "").trim();
    if (id.isEmpty() || key.isEmpty()) {
      throw ConnectorException.invalidJob(
          "DataHub: options accessId and accessKey are required, unless "
              + ID_VARIABLE
              + " and "
              + SECRET_VARIABLE
              + " are set where the job is submitted and on every worker");
    }
    return new Credentials(
        checked(ID_VARIABLE, id),
        new Secret(checked(SECRET_VARIABLE, key)),
        token.isEmpty() ? null : new Secret(checked(TOKEN_VARIABLE, token)));
  }

  private static String checked(String name, String value) {
    if (!PRINTABLE.matcher(value).matches()) {
      throw ConnectorException.invalidJob(
          "DataHub: " + name + " holds a space or a character outside ASCII; copy it again");
    }
    return value;
  }

  /** A server's words without the secrets that it may have echoed. */
  String scrub(String words) {
    String scrubbed = words.replace(key.reveal(), key.toString());
    return token == null ? scrubbed : scrubbed.replace(token.reveal(), token.toString());
  }
}
