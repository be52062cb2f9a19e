package io.cloudconnectors.datahub.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.FaultInjector;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.standin.DataHubMock;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SDK's own client would accept each of these servers. */
class TlsTest {
  private static final String TRUST_STORE = "javax.net.ssl.trustStore";

  private final DataHubMock mock = new DataHubMock(new FaultInjector());
  @TempDir private Path folder;

  @AfterEach
  void trustTheDefaultsAgain() {
    System.clearProperty(TRUST_STORE);
    System.clearProperty(TRUST_STORE + "Password");
  }

  private static HeldCertificate selfSigned(String host) {
    return new HeldCertificate.Builder().addSubjectAlternativeName(host).build();
  }

  private HeldCertificate trusted(HeldCertificate certificate) throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("server", certificate.certificate());
    try (OutputStream out = Files.newOutputStream(folder.resolve("trust"))) {
      store.store(out, "password".toCharArray());
    }
    System.setProperty(TRUST_STORE, folder.resolve("trust").toString());
    System.setProperty(TRUST_STORE + "Password", "password");
    return certificate;
  }

  private void writeToAServerWith(HeldCertificate certificate) throws Exception {
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(
            new HandshakeCertificates.Builder().heldCertificate(certificate).build().sslContext()));
    server.createContext("/", mock);
    server.start();
    try {
      SinkRun.write(
          new DataHubSinkFactory(),
          Map.of(
              "endpoint", "https://127.0.0.1:" + server.getAddress().getPort(),
              "accessId", DataHubMock.ACCESS_ID,
              "accessKey", DataHubMock.ACCESS_KEY,
              "project", DataHubMock.PROJECT,
              "topic", "secure"),
          Tables.LEDGER,
          List.of(Tables.row("key", 1L, "x")));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aTrustedServerIsWrittenTo() throws Exception {
    writeToAServerWith(trusted(selfSigned("127.0.0.1")));

    assertThat(mock.calls("PutRecords")).isOne();
  }

  @Test
  void aSelfSignedServerIsRefused() {
    assertThatThrownBy(() -> writeToAServerWith(selfSigned("127.0.0.1")))
        .hasMessageContaining("certificate of 127.0.0.1 is not trusted");
    assertThat(mock.calls("GetTopic")).isZero();
  }

  @Test
  void aTrustedCertificateOfAnotherHostIsRefused() {
    assertThatThrownBy(() -> writeToAServerWith(trusted(selfSigned("other.example"))))
        .hasMessageContainingAll("is not trusted", "not verified");
    assertThat(mock.calls("GetTopic")).isZero();
  }
}
