package io.cloudconnectors.datahub.client;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.codec.Compression;
import java.io.Serializable;
import lombok.Value;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** How to reach the service. Equal settings share one {@link Connection}. */
@Value
class ConnectionSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  String endpoint;

  /** It is null for those of the environment. */
  @Nullable Credentials credentials;

  int connectTimeoutMillis;
  Compression compression;

  static ConnectionSettings from(JobOptions options) {
    return new ConnectionSettings(
        endpoint(options),
        Credentials.from(options, System.getenv()),
        options.atLeast(DataHubOptions.TIMEOUT, 0),
        options.get(DataHubOptions.COMPRESSION));
  }

  /** As with Alibaba's clients, an address without a scheme is plain HTTP. */
  private static String endpoint(JobOptions options) {
    String text = options.get(DataHubOptions.ENDPOINT);
    HttpUrl url = HttpUrl.parse(text.contains("://") ? text : "http://" + text);
    if (url == null || text.contains("@") || url.query() != null) {
      throw options.invalid(
          "option endpoint must be an address such as https://dh-cn-hangzhou.aliyuncs.com");
    }
    return url.toString();
  }
}
