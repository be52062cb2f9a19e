package io.cloudconnectors.datahub.client;

import com.aliyun.credentials.models.CredentialModel;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.Secret;
import io.cloudconnectors.datahub.DataHubOptions;
import java.io.Serializable;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** An AccessKey, with its token if it is a temporary one. */
@Value
class Credentials implements Serializable {
  private static final long serialVersionUID = 1L;

  /** OkHttp would quote any other value in the error that it throws for a header. */
  private static final Pattern PRINTABLE = Pattern.compile("[!-~]+");

  String id;
  Secret key;
  @Nullable Secret token;

  /** Returns null if the job leaves them to the environment, so that they never travel with it. */
  static @Nullable Credentials from(JobOptions options) {
    boolean leftOut =
        Stream.of(DataHubOptions.ACCESS_ID, DataHubOptions.ACCESS_KEY)
            .allMatch(option -> options.verbatim(option) == null);
    if (leftOut && !options.has(DataHubOptions.SECURITY_TOKEN)) {

      return null;
    }
    String token = options.find(DataHubOptions.SECURITY_TOKEN);
    return new Credentials(
        checked("option accessId", options.get(DataHubOptions.ACCESS_ID)),
        new Secret(checked("option accessKey", options.get(DataHubOptions.ACCESS_KEY))),
        token == null ? null : new Secret(checked("option securityToken", token)));
  }

  static Credentials from(CredentialModel found) {
    String token = Objects.toString(found.getSecurityToken(), "").trim();
    return new Credentials(
        checked("the AccessKey id", Objects.toString(found.getAccessKeyId(), "").trim()),
        new Secret(
            checked(
                "the AccessKey secret", Objects.toString(found.getAccessKeySecret(), "").trim())),
        token.isEmpty() ? null : new Secret(checked("the security token", token)));
  }

  CredentialModel toModel() {
    return CredentialModel.builder()
        .accessKeyId(id)
        .accessKeySecret(key.reveal())
        .securityToken(token == null ? null : token.reveal())
        .build();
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
