package io.cloudconnectors.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * An HTTP proxy on loopback that asks for a login. It ends each tunnel's TLS itself, as the host
 * that was asked for, and relays the content to that host's port on loopback. The hosts have no
 * address, so nothing reaches them but through it.
 */
final class TunnelProxy implements AutoCloseable {
  private static final String PASSWORD = "stand-in";
  private static final String LOGIN =
      "Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8));

  private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
  private final Path keyStore = Project.scratch("proxy").resolve("proxy.p12");
  private final SSLContext tls = SSLContext.getInstance("TLS");
  private final Map<String, Integer> ports;

  /** The hosts are under cloud.test, and those whose names begin with "grpc" speak HTTP/2. */
  TunnelProxy(Map<String, Integer> ports) throws Exception {
    this.ports = ports;
    List<String> keytool =
        new ArrayList<>(
            List.of(
                Jdk.CURRENT.tool("keytool"),
                "-keystore",
                keyStore.toString(),
                "-storepass",
                PASSWORD));
    keytool.addAll(
        List.of(
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=dns:" + String.join(",dns:", ports.keySet())));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(
        KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    tls.init(keys.getKeyManagers(), null, null);
    Thread.startVirtualThread(this::accept);
  }

  String url() {
    return "http://me:p%40ss@127.0.0.1:" + listener.getLocalPort();
  }

  /** What a JVM needs to trust the hosts. */
  List<String> jvmOptions() {
    return List.of(
        "-Djavax.net.ssl.trustStore=" + keyStore, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Thread.startVirtualThread(() -> serve(client));
      }
    } catch (IOException closed) {
      // The test has ended.
    }
  }

  private void serve(Socket client) {
    try (client) {
      String head = head(client.getInputStream());
      while (!head.contains(LOGIN)) {
        client
            .getOutputStream()
            .write(
                "HTTP/1.1 407 Login\r\nProxy-Authenticate: Basic realm=\"test\"\r\nContent-Length: 0\r\n\r\n"
                    .getBytes(UTF_8));
        head = head(client.getInputStream());
      }
      String host = head.split("[ :]")[1];
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
      try (SSLSocket secure = (SSLSocket) tls.getSocketFactory().createSocket(client, null, true);
          Socket server = new Socket(InetAddress.getLoopbackAddress(), ports.get(host))) {
        secure.setHandshakeApplicationProtocolSelector(
            (_, _) -> host.startsWith("grpc") ? "h2" : "");
        secure.startHandshake();
        Thread.startVirtualThread(
            new FutureTask<>(() -> server.getInputStream().transferTo(secure.getOutputStream())));
        secure.getInputStream().transferTo(server.getOutputStream());
      }
    } catch (IOException cut) {
      // Either side may hang up at any time.
    }
  }

  private static String head(InputStream in) throws IOException {
    DataInputStream bytes = new DataInputStream(in);
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) bytes.readUnsignedByte());
    }
    return head.toString();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
