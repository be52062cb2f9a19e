package io.cloudconnectors.bigtable.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.auth.Credentials;
import com.google.auth.oauth2.ComputeEngineCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.common.io.ByteSource;
import com.google.common.io.Files;
import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.HttpsProxy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.Secret;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.HttpURLConnection;
import java.util.Locale;
import java.util.Map;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** Who calls Bigtable: the job's own key, or else the machine's application default credentials. */
@Value
class Account implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";
  private static final String UNIVERSE_VARIABLE = "GOOGLE_CLOUD_UNIVERSE_DOMAIN";

  @Nullable String keyPath;
  @Nullable Secret keyText;
  @Nullable String quotaProject;

  /** The domain of the cloud that the account belongs to. */
  String universe;

  static Account from(JobOptions options, Map<String, String> environment) {
    options.requireAtMostOne(BigtableOptions.CREDENTIALS_PATH, BigtableOptions.CREDENTIALS_JSON);
    String path = options.find(BigtableOptions.CREDENTIALS_PATH);
    if (path != null && path.startsWith("{")) {
      throw options.invalid(
          "option credentials_path takes the path of a key file, not its content; that goes into credentials_json");
    }
    String universe =
        (options.has(BigtableOptions.UNIVERSE_DOMAIN)
                ? options.get(BigtableOptions.UNIVERSE_DOMAIN)
                : environment.getOrDefault(UNIVERSE_VARIABLE, "").trim())
            .toLowerCase(Locale.ROOT);
    if (!universe.matches("[a-z0-9.-]*")) {
      throw options.invalid(
          "option universe_domain or "
              + UNIVERSE_VARIABLE
              + " must be a bare domain, such as googleapis.com");
    }
    return new Account(
        path,
        options.secret(BigtableOptions.CREDENTIALS_JSON),
        options.has(BigtableOptions.QUOTA_PROJECT_ID)
            ? TableAddress.id(options, BigtableOptions.QUOTA_PROJECT_ID)
            : null,
        universe.isEmpty() ? Credentials.GOOGLE_DEFAULT_UNIVERSE : universe);
  }

  /** A service account signs its own tokens, as in Google's data client, and so fetches none. */
  Credentials load() {
    GoogleCredentials found = find().createScoped(SCOPE);
    if (quotaProject != null) {
      found = found.createWithQuotaProject(quotaProject);
    }
    requireSameUniverse(found);
    return found instanceof ServiceAccountCredentials
        ? ((ServiceAccountCredentials) found).createWithUseJwtAccessWithScope(true)
        : found;
  }

  private GoogleCredentials find() {
    if (keyText != null) {
      return parse(ByteSource.wrap(keyText.reveal().getBytes(UTF_8)), "credentials_json");
    }
    if (keyPath != null) {
      String origin = "credentials_path " + Excerpt.quoted(keyPath);
      File file = new File(keyPath);
      if (!file.isFile() || !file.canRead()) {
        throw refusal(origin + " is no readable file on this machine");
      }
      return parse(Files.asByteSource(file), origin);
    }
    try {
      return GoogleCredentials.getApplicationDefault(Account::tokenTransport);
    } catch (IOException e) {
      throw refusal(
          "this machine has no usable application default credentials; set GOOGLE_APPLICATION_CREDENTIALS or credentials_path");
    }
  }

  private static GoogleCredentials parse(ByteSource key, String origin) {
    try (InputStream json = key.openStream()) {
      return GoogleCredentials.fromStream(json, Account::tokenTransport);
    } catch (IOException | RuntimeException e) {
      // The parser's own message may quote the key.
      throw refusal(origin + " is not a Google credentials file in JSON");
    }
  }

  /**
   * Tokens are fetched through the proxy too. The metadata server, which speaks plain HTTP, is not.
   */
  private static HttpTransport tokenTransport() {
    return new NetHttpTransport.Builder()
        .setConnectionFactory(url -> {
          HttpsProxy proxy =
              url.getProtocol().equals("https") ? HttpsProxy.forHost(url.getHost()) : null;
          return (HttpURLConnection)
              (proxy == null ? url.openConnection() : url.openConnection(proxy.toProxy()));
        })
        .build();
  }

  /**
   * A token must not reach another cloud. Like Google's clients, this does not ask a machine's
   * metadata server for its universe.
   */
  private void requireSameUniverse(Credentials credentials) {
    try {
      String own =
          credentials instanceof ComputeEngineCredentials
              ? universe
              : credentials.getUniverseDomain();
      if (!own.equals(universe)) {
        throw refusal(
            "the credentials belong to "
                + Excerpt.quoted(own)
                + " and the job to "
                + Excerpt.quoted(universe)
                + "; set universe_domain");
      }
    } catch (IOException e) {
      throw ConnectorException.from("find the universe of the Google credentials", e);
    }
  }

  private static ConnectorException refusal(String reason) {
    return ConnectorException.invalidJob("Cannot connect to Bigtable: " + reason);
  }
}
