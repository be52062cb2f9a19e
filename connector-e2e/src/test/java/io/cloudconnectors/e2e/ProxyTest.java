package io.cloudconnectors.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.LoopbackServer;
import io.cloudconnectors.e2e.Job.Block;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * A job in a closed network: every service is behind HTTPS_PROXY, and the credentials are those
 * that such jobs have.
 */
@ExtendWith(Lab.class)
class ProxyTest {
  private static final List<LedgerRow> ROWS = Ledgers.of(100);
  private static final String SESSION = "arn:aws:iam::123456789012:user/loader";
  private static final String ASSUMED =
      """
      <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>assumed</AccessKeyId>
      <SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
      <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>
      """;
  private static final String TEMPORARY =
      """
      {"Code": "Success", "AccessKeyId": "STS.dummy-id", "AccessKeySecret": "dummy-secret",
       "SecurityToken": "dummy-token", "Expiration": "2999-01-01T00:00:00Z"}
      """;

  private final List<String> signatures = new CopyOnWriteArrayList<>();

  @TempDir private Path folder;

  @Test
  void allThreeConnectorsReadAndWriteThroughTheProxy() throws Exception {
    Map<Service, Map<String, Object>> connections =
        Map.of(
            Service.DYNAMODB, Map.of("url", "https://dynamodb.cloud.test", "region", "us-east-1"),
            Service.BIGTABLE,
                Map.of("endpoint", "grpc.cloud.test", "credentials_json", googleKey()),
            Service.DATAHUB, Map.of("endpoint", "datahub.cloud.test"));
    String target = Lab.newTable("proxied");
    Job job = new Job();
    for (Service service : Service.values()) {
      Lab.SERVICES.get(service).createLedger(target);
      job.flow(
          moved(
              Lab.source(service, Lab.newLedger(service, "origin", ROWS)),
              service,
              connections.get(service)),
          moved(Lab.sink(service, target), service, connections.get(service)));
    }

    try (LoopbackServer sts = answering(ASSUMED);
        LoopbackServer alibaba = answering(TEMPORARY);
        TunnelProxy proxy =
            new TunnelProxy(
                Map.of(
                    "sts.cloud.test",
                    sts.port(),
                    "dynamodb.cloud.test",
                    port(Service.DYNAMODB, "url"),
                    "grpc.cloud.test",
                    port(Service.BIGTABLE, "emulator_host"),
                    "datahub.cloud.test",
                    port(Service.DATAHUB, "endpoint")))) {
      Lab.home(Engine.ZETA_2_3_8)
          .jvm(job)
          .flags(Jvm.QUICK_START)
          .flags(proxy.jvmOptions())
          .flags(List.of("-Duser.home=" + folder))
          .environment(awsLogin())
          .environment(
              Map.of(
                  "HTTPS_PROXY",
                  proxy.url(),
                  "AWS_ENDPOINT_URL_STS",
                  "https://sts.cloud.test",
                  "ALIBABA_CLOUD_CREDENTIALS_URI",
                  alibaba.url()))
          .run()
          .orThrow();
    }

    for (Service service : Service.values()) {
      Ledgers.assertEqual(
          service.name(),
          Ledgers.byKey(Lab.SERVICES.get(service).ledger(target)),
          Ledgers.byKey(ROWS));
    }
    assertThat(signatures).anyMatch(signature -> signature.contains("Credential=logged-in/"));
  }

  /** The block without its stand-in's address and credentials, and with these options. */
  private static Block moved(Block block, Service service, Map<String, Object> connection) {
    Map<String, Object> options = new HashMap<>(block.options());
    options.keySet().removeAll(service.variables().values());
    options.putAll(connection);
    return new Block(block.plugin(), options);
  }

  private static int port(Service service, String option) {
    return Integer.parseInt(
        Lab.SERVICES.get(service).connection().get(option).toString().replaceFirst(".*:", ""));
  }

  private LoopbackServer answering(String body) {
    return new LoopbackServer(exchange -> {
      try (exchange) {
        signatures.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(200, body.length());
        exchange.getResponseBody().write(body.getBytes(UTF_8));
      }
    });
  }

  /** The files that {@code aws login} leaves, and a profile that assumes a role with them. */
  private Map<String, String> awsLogin() throws Exception {
    Files.writeString(
        folder.resolve(
            HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(SESSION.getBytes(UTF_8)))
                + ".json"),
        """
        {"accessToken": {"accessKeyId": "logged-in", "secretAccessKey": "s", "sessionToken": "t",
                         "accountId": "123456789012", "expiresAt": "2099-01-01T00:00:00Z"},
         "tokenType": "aws_sigv4", "refreshToken": "r", "idToken": "i", "clientId": "c", "dpopKey": "k"}
        """);
    Path config =
        Files.writeString(
            folder.resolve("config"),
            """
            [default]
            role_arn = arn:aws:iam::123456789012:role/loader
            source_profile = person
            [profile person]
            login_session = %s
            """
                .formatted(SESSION));
    return Map.of(
        "AWS_CONFIG_FILE",
        config.toString(),
        "AWS_LOGIN_CACHE_DIRECTORY",
        folder.toString(),
        "AWS_REGION",
        "us-east-1");
  }

  private static String googleKey() throws Exception {
    String key =
        Base64.getEncoder()
            .encodeToString(
                KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded());
    return """
    {"type": "service_account", "client_id": "1", "client_email": "test@example.invalid", "private_key_id": "1",
     "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}
    """
        .formatted(key);
  }
}
