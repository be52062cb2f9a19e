package io.cloudconnectors.datahub.client;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.Secret;
import io.cloudconnectors.datahub.DataHubOptions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/**
 * Who calls DataHub: the job's key or else that of Alibaba's chain, and perhaps a role that is
 * assumed with it.
 */
@Value
class Account implements Serializable {
  private static final long serialVersionUID = 1L;

  /** It is null for the chain's. */
  @Nullable Credentials key;

  @Nullable String roleArn;
  @Nullable Secret externalId;
  @Nullable String stsEndpoint;

  static Account from(JobOptions options) {
    for (Option<String> option :
        Arrays.asList(DataHubOptions.EXTERNAL_ID, DataHubOptions.STS_ENDPOINT)) {
      if (options.has(option) && !options.has(DataHubOptions.ROLE_ARN)) {
        throw options.invalid("option " + option.key() + " needs role_arn");
      }
    }
    String sts =
        options.has(DataHubOptions.STS_ENDPOINT)
            ? options
                .get(DataHubOptions.STS_ENDPOINT)
                .toLowerCase(Locale.ROOT)
                .replaceAll("^https://|/$", "")
            : null;
    if (sts != null && !sts.matches("[a-z0-9.-]+(:\\d+)?")) {
      throw options.invalid(
          "option sts_endpoint must be a host such as sts-vpc.cn-hangzhou.aliyuncs.com");
    }
    return new Account(
        Credentials.from(options),
        options.find(DataHubOptions.ROLE_ARN),
        options.secret(DataHubOptions.EXTERNAL_ID),
        sts);
  }
}
