package io.cloudconnectors.datahub.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.LoopbackServer;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.DataHubTest;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubMock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The connection options, and the replies that do not come from the service. */
class ConnectionTest extends DataHubTest {

  private void write(Map<String, Object> options) throws Exception {
    SinkRun.write(
        new DataHubSinkFactory(), options, Tables.LEDGER, List.of(Tables.row("key", 1L, "x")));
  }

  private static JobOptions job(String block) {
    return JobOptions.of(
        "DataHub", DataHubOptions.ALL, ReadonlyConfig.fromMap(Tables.hocon(block)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"endpoint", "project", "topic", "accessId", "accessKey"})
  void aMissingEmptyOrBlankOptionIsRefusedByName(String option) {
    Map<String, Object> options = options(newName(), "");
    for (String value : Arrays.asList(null, "", " \t")) {
      options.compute(option, (key, old) -> value);
      assertThatThrownBy(() -> write(options)).hasMessageContaining(option + " is required");
    }
  }

  @Test
  void onlyAKeyPairThatIsLeftOutComesFromAlibabasChain() throws Exception {
    Map<String, Object> options = options(newLedger(), "");
    options.keySet().removeAll(List.of("accessId", "accessKey"));
    assertThatThrownBy(() -> write(options))
        .hasMessageContainingAll("accessId", "accessKey", "ALIBABA_CLOUD_ACCESS_KEY_SECRET");

    System.setProperty("alibabacloud.accessKeyId", DataHubMock.ACCESS_ID);
    System.setProperty("alibabacloud.accessKeySecret", DataHubMock.ACCESS_KEY + "\n");
    try {
      write(options);
      assertThatThrownBy(() -> write(Tables.with(options, "accessId = \"\", accessKey = \"\"")))
          .hasMessageContaining("accessId is required");
    } finally {
      System.getProperties().keySet().removeIf(name -> name.toString().startsWith("alibabacloud."));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "dh.example, https://dh.example/",
    "http://dh.example, http://dh.example/",
    "LocalHost:81, http://localhost:81/",
    "[::1], http://[::1]/"
  })
  void anEndpointWithoutASchemeIsHttpsExceptOnLoopback(String given, String used) {
    assertThat(ConnectionSettings.from(job("endpoint = \"" + given + '"')).endpoint())
        .isEqualTo(used);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "compression = lz4",
        "compression = Deflate",
        "compression = none, timeout = 100",
        "project = \" DEMO_Project \"",
        "accessId = STS.dummy-id, securityToken = dummy-token"
      })
  void rowsTravelBothWaysWith(String option) throws Exception {
    Map<String, Object> options = options(newLedger(), option);
    options.put("endpoint", service.endpoint().replace("http://", "") + "/");

    write(options);

    assertThat(SourceRun.read(new DataHubSourceFactory(), options, 1))
        .extracting(Tables::ledgerRow)
        .containsExactly(new LedgerRow("key", 1, "x"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          accessKey = hunter2                     | Unauthorized
          securityToken = "hunter2\\nx"           | securityToken holds a space
          endpoint = "http://u:hunter2@127.0.0.1" | endpoint must be an address
          endpoint = "ftp://127.0.0.1"            | endpoint must be an address
          project = other                         | NoSuchProject
          topic = "a/../b"                        | but must be a letter
          compression = zstd                      | must be one of
          """)
  void aWrongOptionIsExplainedWithoutItsSecret(String option, String why) {
    assertThatThrownBy(() -> write(options(newName(), option)))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(why)
        .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain("hunter2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          502 | <html>Bad Gateway</html>  | (write_timeout_ms): HTTP status 502
          404 | <html>Not Found</html>    | HTTP status 404
          302 | moved                     | HTTP status 302
          200 | <html>Welcome</html>      | check endpoint
          403 | {"ErrorCode":"Unauthorized","ErrorMessage":"bad dummy-token"} | bad <secret>
          """)
  void anOddReplyIsExplained(int status, String body, String why) throws Exception {
    HttpHandler odd =
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Location", service.endpoint());
            exchange.sendResponseHeaders(status, body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
          }
        };
    try (LoopbackServer server = new LoopbackServer(odd)) {
      Map<String, Object> options =
          options(newName(), "write_timeout_ms = 300, securityToken = dummy-token");
      options.put("endpoint", "127.0.0.1:" + server.port());

      assertThatThrownBy(() -> write(options)).hasMessageContaining(why);
    }
  }
}
