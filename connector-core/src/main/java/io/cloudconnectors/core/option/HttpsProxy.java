package io.cloudconnectors.core.option;

import io.cloudconnectors.core.failure.ConnectorException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP proxy through which a TLS connection is tunnelled. The vendors' clients each read
 * another part of these settings.
 */
@Value
public class HttpsProxy {
  private static final int DEFAULT_PORT = 80;
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|::1");

  String host;
  int port;

  /** It is null if the proxy takes no login. */
  @Nullable String user;

  Secret password;

  /** Whether this JVM is told of a proxy for any host. */
  public static boolean isConfigured() {
    return System.getProperty("https.proxyHost") != null
        || !variable(System.getenv(), "https_proxy").isEmpty();
  }

  /**
   * Returns null if the host is reached directly. The JVM's own setting comes before the
   * environment's.
   */
  public static @Nullable HttpsProxy forHost(String host) {
    if (System.getProperty("https.proxyHost") == null) {
      return forHost(host, System.getenv());
    }
    String name = bare(host);
    Proxy chosen =
        ProxySelector.getDefault()
            .select(URI.create("https://" + (name.contains(":") ? "[" + name + "]" : name)))
            .get(0);
    if (chosen.type() != Proxy.Type.HTTP) {
      return null;
    }
    InetSocketAddress address = (InetSocketAddress) chosen.address();
    return new HttpsProxy(
        address.getHostString(),
        address.getPort(),
        System.getProperty("https.proxyUser"),
        new Secret(System.getProperty("https.proxyPassword", "")));
  }

  static @Nullable HttpsProxy forHost(String host, Map<String, String> environment) {
    String url = variable(environment, "https_proxy");
    String name = bare(host);
    boolean exempt =
        isLoopback(name)
            || Arrays.stream(variable(environment, "no_proxy").split("[,\\s]+", -1))
                .anyMatch(entry -> covers(entry, name));
    return url.isEmpty() || exempt ? null : parse(url);
  }

  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(bare(host)).matches();
  }

  private static String bare(String host) {
    return host.toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
  }

  /** As with curl, the name in lower case comes first. */
  private static String variable(Map<String, String> environment, String name) {
    String lower = environment.getOrDefault(name, "").trim();
    return lower.isEmpty()
        ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "").trim()
        : lower;
  }

  private static boolean covers(String entry, String host) {
    String domain =
        bare(entry.replaceFirst("^([^:]*|\\[.*]):\\d+$", "$1")).replaceFirst("^\\*?\\.", "");
    return domain.equals("*")
        || host.equals(domain)
        || (!domain.isEmpty() && host.endsWith("." + domain));
  }

  private static HttpsProxy parse(String text) {
    try {
      URI url = new URI(text.contains("://") ? text : "http://" + text);
      if (url.getHost() != null && "http".equalsIgnoreCase(url.getScheme())) {
        String[] login = Objects.toString(url.getUserInfo(), "").split(":", 2);
        return new HttpsProxy(
            bare(url.getHost()),
            url.getPort() < 0 ? DEFAULT_PORT : url.getPort(),
            login[0].isEmpty() ? null : login[0],
            new Secret(login.length < 2 ? "" : login[1]));
      }
    } catch (URISyntaxException malformed) {
      // It is reported below, without the text, which may hold a password.
    }
    throw ConnectorException.invalidJob(
        "HTTPS_PROXY must be like http://proxy.example:3128, with any special character of a password percent-encoded");
  }

  /** The proxy as the JDK's and OkHttp's connections take it. */
  public Proxy toProxy() {
    return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
  }
}
