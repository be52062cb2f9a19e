package io.cloudconnectors.datahub.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.Secret;
import io.cloudconnectors.core.standin.FaultInjector;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.standin.DataHubMock;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  private static HttpsServer serve(HeldCertificate certificate, HttpHandler handler)
      throws IOException {
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(
            new HandshakeCertificates.Builder().heldCertificate(certificate).build().sslContext()));
    server.createContext("/", handler);
    server.start();
    return server;
  }

  private void writeToAServerWith(HeldCertificate certificate) throws Exception {
    HttpsServer server = serve(certificate, mock);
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

  /**
   * Each reply of this STS is the next of these, in which EXPIRY is a time so near that a renewal
   * is due at once.
   */
  private void withRole(ThrowingConsumer<CredentialsSource> test, String... replies)
      throws Exception {
    Iterator<String> next = List.of(replies).iterator();
    HttpsServer sts =
        serve(
            trusted(selfSigned("127.0.0.1")),
            exchange -> {
              try (exchange) {
                boolean asked =
                    List.of(
                            "Action=AssumeRole",
                            "RoleArn=acs:ram::1:role/loader",
                            "ExternalId=partner")
                        .stream()
                        .allMatch(exchange.getRequestURI().getQuery()::contains);
                byte[] reply =
                    next.next()
                        .replace(
                            "EXPIRY",
                            Instant.now()
                                .plusSeconds(600)
                                .truncatedTo(ChronoUnit.SECONDS)
                                .toString())
                        .getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "application/json;charset=utf-8");
                exchange.sendResponseHeaders(
                    asked && !new String(reply, UTF_8).contains("Code") ? 200 : 403, reply.length);
                exchange.getResponseBody().write(reply);
              }
            });
    try {
      test.accept(
          new CredentialsSource(
              new Account(
                  new Credentials("id", new Secret("hush"), null),
                  "acs:ram::1:role/loader",
                  new Secret("partner"),
                  "127.0.0.1:" + sts.getAddress().getPort())));
    } finally {
      sts.stop(0);
    }
  }

  private static String granted(String token) {
    return "{\"Credentials\":{\"AccessKeyId\":\"STS.id\",\"AccessKeySecret\":\"key\",\"SecurityToken\":\""
        + token
        + "\",\"Expiration\":\"EXPIRY\"}}";
  }

  @Test
  void aRolesTokenIsRenewedAndAFailedRenewalIsTriedAgain() throws Exception {
    withRole(
        source -> {
          assertThat(source.current().token()).isEqualTo(new Secret("first"));
          assertThatThrownBy(source::current)
              .isInstanceOfSatisfying(
                  ServiceFailure.class, failure -> assertThat(failure.mayPass()).isTrue());
          assertThat(source.current().token()).isEqualTo(new Secret("second"));
        },
        granted("first"),
        "{\"Code\":\"Throttling\"}",
        granted("second"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"Message\":\"hush\",\"Code\":\"NoPermission\"} | NoPermission",
        "{\"Credentials\":{\"AccessKeySecret\":\"hush\"}} | RamRoleArn"
      })
  void aRoleThatIsRefusedFailsAtOnceWithoutTheReply(String reply, String why) throws Exception {
    withRole(
        source ->
            assertThatThrownBy(source::current)
                .hasMessageContainingAll(why, "check role_arn")
                .hasMessageNotContaining("hush")
                .hasNoCause()
                .matches(failure -> !((ServiceFailure) failure).mayPass()),
        reply);
  }

  @Test
  void aBusyStsIsWaitedForAlsoAtTheStart() throws Exception {
    withRole(
        source ->
            assertThatThrownBy(source::current)
                .matches(failure -> ((ServiceFailure) failure).mayPass()),
        "{\"Code\":\"Throttling.User\"}");
  }
}
