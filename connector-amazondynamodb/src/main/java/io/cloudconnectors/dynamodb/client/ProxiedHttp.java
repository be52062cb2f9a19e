package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.option.HttpsProxy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;

/**
 * Makes HTTP clients that follow the {@link HttpsProxy}; the SDK's own read only the setting for
 * plain HTTP. The credential chain finds this class as a service, and makes its clients for STS,
 * SSO and sign-in with it.
 */
public final class ProxiedHttp implements SdkHttpService {
  @Override
  public Apache5HttpClient.Builder createHttpClientBuilder() {
    return builder();
  }

  static Apache5HttpClient.Builder builder() {
    if (!HttpsProxy.isConfigured()) {
      return Apache5HttpClient.builder();
    }
    Routes routes = new Routes();
    return Apache5HttpClient.builder()
        .proxyConfiguration(
            ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariableValues(false)
                .build())
        .httpRoutePlanner(routes)
        .credentialsProvider(routes.logins);
  }

  private static final class Routes extends DefaultRoutePlanner {
    private final BasicCredentialsProvider logins = new BasicCredentialsProvider();
    private final Map<String, Optional<HttpHost>> proxies = new ConcurrentHashMap<>();

    Routes() {
      super(null);
    }

    @Override
    protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
      return target.getSchemeName().equals("https")
          ? proxies
              .computeIfAbsent(
                  target.getHostName(),
                  host -> Optional.ofNullable(HttpsProxy.forHost(host)).map(this::enrol))
              .orElse(null)
          : null;
    }

    private HttpHost enrol(HttpsProxy proxy) {
      HttpHost address = new HttpHost(proxy.host(), proxy.port());
      if (proxy.user() != null) {
        logins.setCredentials(
            new AuthScope(address),
            new UsernamePasswordCredentials(proxy.user(), proxy.password().reveal().toCharArray()));
      }
      return address;
    }
  }
}
