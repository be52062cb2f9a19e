package io.cloudconnectors.datahub.client;

import com.aliyun.credentials.models.CredentialModel;
import com.aliyun.credentials.provider.AlibabaCloudCredentialsProvider;
import com.aliyun.credentials.provider.CLIProfileCredentialsProvider;
import com.aliyun.credentials.provider.EcsRamRoleCredentialProvider;
import com.aliyun.credentials.provider.EnvironmentVariableCredentialsProvider;
import com.aliyun.credentials.provider.OIDCRoleArnCredentialProvider;
import com.aliyun.credentials.provider.ProfileCredentialsProvider;
import com.aliyun.credentials.provider.RamRoleArnCredentialProvider;
import com.aliyun.credentials.provider.StaticCredentialsProvider;
import com.aliyun.credentials.provider.SystemPropertiesCredentialsProvider;
import com.aliyun.credentials.provider.URLCredentialProvider;
import com.aliyun.credentials.utils.AuthUtils;
import com.google.common.base.Throwables;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.Secret;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Gives the credentials of each call. Alibaba's providers renew temporary ones before they expire.
 * Thread-safe.
 */
@RequiredArgsConstructor
final class CredentialsSource {
  /**
   * The library's messages quote whole replies and signed addresses. Of a reply, only its error
   * code is kept.
   */
  private static final Pattern QUOTED =
      Pattern.compile("(?s)\\{(?:.*?\"Code\"\\s*:\\s*\"([\\w.]+)\")?.*|\\?\\S+");

  /**
   * A profile's provider assumes its role anew each time it is asked, so it is asked only so long
   * before an expiry, or so often if there is none.
   */
  private static final long RENEWAL_MILLIS = TimeUnit.MINUTES.toMillis(10);

  private static final Pattern PASSING = Pattern.compile("HttpCode: (5\\d\\d|429)|Throttling");

  private static final String OIDC = "OIDC";
  private static final String SERVER = "ALIBABA_CLOUD_CREDENTIALS_URI";

  /**
   * These are in the chain only if they are set up, so their failure must not hand the job to
   * another identity.
   */
  private static final List<String> EXPLICIT = Arrays.asList(OIDC, SERVER);

  private final Account account;
  private @Nullable AlibabaCloudCredentialsProvider provider;
  private volatile @Nullable Credentials last;
  private long renewAt;

  Credentials current() throws ServiceFailure {
    Credentials key = account.key();
    if (key != null && account.roleArn() == null) {
      last = key;
      return key;
    }
    try {
      return provided();
    } catch (ConnectorException e) {
      throw e;
    } catch (RuntimeException e) {
      // What has worked before may come back, and so may a server that did not answer or was busy.
      boolean mayPass =
          last != null
              || Throwables.getRootCause(e) instanceof IOException
              || PASSING.matcher(reason(e)).find();
      throw new ServiceFailure(
          mayPass ? ServiceFailure.Kind.TRANSIENT : ServiceFailure.Kind.FATAL,
          "no credentials could be had: "
              + reason(e)
              + (account.roleArn() == null ? "" : "; check role_arn and external_id"));
    }
  }

  private synchronized Credentials provided() {
    Credentials known = last;
    if (known == null || System.currentTimeMillis() >= renewAt) {
      CredentialModel fresh = provider().getCredentials();
      known = Credentials.from(fresh);
      last = known;
      renewAt =
          fresh.getExpiration() > 0
              ? fresh.getExpiration() - RENEWAL_MILLIS
              : System.currentTimeMillis() + RENEWAL_MILLIS;
    }
    return known;
  }

  /** A server's words without the secrets that it may have echoed. */
  String scrub(String words) {
    Credentials used = last;
    return used == null ? words : used.scrub(words);
  }

  private static String reason(RuntimeException failure) {
    return QUOTED.matcher(String.valueOf(failure.getMessage())).replaceAll("$1");
  }

  private AlibabaCloudCredentialsProvider provider() {
    if (provider == null) {
      Credentials key = account.key();
      AlibabaCloudCredentialsProvider base =
          key == null
              ? firstOfChain()
              : StaticCredentialsProvider.builder().credential(key.toModel()).build();
      Secret externalId = account.externalId();
      provider =
          account.roleArn() == null
              ? base
              : RamRoleArnCredentialProvider.builder()
                  .credentialsProvider(base)
                  .roleArn(account.roleArn())
                  .roleSessionName("seatunnel")
                  .externalId(externalId == null ? null : externalId.reveal())
                  .STSEndpoint(account.stsEndpoint())
                  .build();
    }
    return provider;
  }

  /**
   * The order is that of the library's own chain, which is not used because it starts a thread that
   * nothing can stop.
   */
  private static AlibabaCloudCredentialsProvider firstOfChain() {
    Map<String, Supplier<AlibabaCloudCredentialsProvider>> chain = new LinkedHashMap<>();
    chain.put("system properties", SystemPropertiesCredentialsProvider::new);
    chain.put(
        "ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET",
        EnvironmentVariableCredentialsProvider::new);
    if (AuthUtils.environmentEnableOIDC()) {
      chain.put(OIDC, () -> OIDCRoleArnCredentialProvider.builder().build());
    }
    chain.put("the CLI's profile", () -> CLIProfileCredentialsProvider.builder().build());
    chain.put("the credentials file", ProfileCredentialsProvider::new);
    if (!AuthUtils.isDisableECSMetaData()) {
      chain.put(
          "the ECS role",
          () -> EcsRamRoleCredentialProvider.builder().asyncCredentialUpdateEnabled(false).build());
    }
    if (!Objects.toString(AuthUtils.getEnvironmentCredentialsURI(), "").isEmpty()) {
      chain.put(SERVER, () -> URLCredentialProvider.builder().build());
    }
    StringJoiner tried = new StringJoiner("; ");
    for (Map.Entry<String, Supplier<AlibabaCloudCredentialsProvider>> link : chain.entrySet()) {
      try {
        AlibabaCloudCredentialsProvider candidate = link.getValue().get();
        if (candidate.getCredentials() != null) {
          return candidate;
        }
      } catch (RuntimeException e) {
        if (EXPLICIT.contains(link.getKey())) {
          throw e;
        }
        tried.add(link.getKey() + " (" + reason(e) + ")");
      }
    }
    throw ConnectorException.invalidJob(
        "DataHub has no credentials on this machine (tried "
            + tried
            + "); set ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET there, or the options accessId and accessKey");
  }
}
