package io.cloudconnectors.datahub.client;

import io.cloudconnectors.core.option.HttpsProxy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.codec.Compression;
import java.io.Serializable;
import lombok.Value;
import okhttp3.HttpUrl;

/** How to reach the service. Equal settings share one {@link Connection}. */
@Value
class ConnectionSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  String endpoint;

  Account account;

  int connectTimeoutMillis;
  Compression compression;

  static ConnectionSettings from(JobOptions options) {
    return new ConnectionSettings(
        endpoint(options),
        Account.from(options),
        options.atLeast(DataHubOptions.TIMEOUT, 0),
        options.get(DataHubOptions.COMPRESSION));
  }

  /** An address without a scheme is HTTPS, unless it is one of loopback. */
  private static String endpoint(JobOptions options) {
    String text = options.get(DataHubOptions.ENDPOINT);
    HttpUrl url = HttpUrl.parse(text.contains("://") ? text : "https://" + text);
    if (url != null && !text.contains("://") && HttpsProxy.isLoopback(url.host())) {
      url = HttpUrl.parse("http://" + text);
    }
    if (url == null || text.contains("@") || url.query() != null) {
      throw options.invalid(
          "option endpoint must be an address such as https://dh-cn-hangzhou.aliyuncs.com");
    }
    return url.toString();
  }
}
