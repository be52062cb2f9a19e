package io.cloudconnectors.bigtable.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.standin.TlsFront;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.option.JobOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionSettingsTest {
  private static final Map<String, String> EMULATED =
      Map.of("BIGTABLE_EMULATOR_HOST", "127.0.0.1:1234");

  private static ConnectionSettings settings(String block, Map<String, String> environment) {
    return ConnectionSettings.from(
        JobOptions.of("test", BigtableOptions.ALL, ReadonlyConfig.fromMap(Tables.hocon(block))),
        environment);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | bigtable.googleapis.com:443 | bigtableadmin.googleapis.com:443",
        "endpoint = \" HTTPS://batch-bigtable.googleapis.com/ \" | batch-bigtable.googleapis.com:443 | bigtableadmin.googleapis.com:443",
        "endpoint = \"proxy:8443\" | proxy:8443 | proxy:8443",
        "endpoint = bigtable-xyz.p.googleapis.com | bigtable-xyz.p.googleapis.com:443 | bigtableadmin-xyz.p.googleapis.com:443",
        "endpoint = restricted.googleapis.com | restricted.googleapis.com:443 | restricted.googleapis.com:443",
        "endpoint = bigtable.me-central2.rep.googleapis.com | bigtable.me-central2.rep.googleapis.com:443 |",
        "endpoint = bigtable.proxy.test | bigtable.proxy.test:443 | bigtable.proxy.test:443",
        "universe_domain = Cloud.Test | bigtable.cloud.test:443 | bigtableadmin.cloud.test:443",
        "endpoint = data, admin_endpoint = admin | data:443 | admin:443",
        "emulator_host = \"[::1]\" | [::1]:8086 | [::1]:8086"
      })
  void addressesAreCompleted(String block, String data, String admin) {
    ConnectionSettings settings = settings(block, Map.of());
    assertThat(Arrays.asList(settings.dataEndpoint(), settings.adminEndpoint()))
        .containsExactly(data, admin);
  }

  @Test
  void theEmulatorVariableCountsUnlessTheJobNamesAnAddress() {
    assertThat(settings("credentials_path = unused", EMULATED))
        .isEqualTo(new ConnectionSettings("127.0.0.1:1234", "127.0.0.1:1234", null));
    assertThat(settings("emulator_host = \"other:1\"", EMULATED).dataEndpoint())
        .isEqualTo("other:1");
    assertThat(settings("endpoint = proxy", EMULATED).account()).isNotNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "endpoint = \"http://host:80\" | must be host:port",
        "endpoint = \"user:secret@host\" | must be host:port",
        "endpoint = a, emulator_host = b | excludes",
        "credentials_path = a, credentials_json = secret | contradict",
        "universe_domain = \"secret@host/\" | bare domain",
        "credentials_path = \"{ secret }\" | not its content"
      })
  void aWrongSettingIsRefusedWithoutBeingShown(String block, String message) {
    assertThatThrownBy(() -> settings(block, Map.of()))
        .hasMessageContaining(message)
        .message()
        .doesNotContain("secret");
  }

  @Test
  void aBadKeyFileIsNamedAndNotQuoted(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("key.json");
    ConnectionSettings settings =
        settings("endpoint = \"127.0.0.1:1\", credentials_path = \"" + file + '"', Map.of());
    assertThatThrownBy(() -> Connection.lease(settings))
        .hasMessageContainingAll("credentials_path", "no readable file");
    Files.writeString(file, "{ \"type\": \"secret\" }");
    assertThatThrownBy(() -> Connection.lease(settings))
        .hasMessageContaining("not a Google credentials file")
        .hasNoCause()
        .message()
        .doesNotContain("secret");
  }

  @Test
  void keyTextThatIsNoKeyIsNotQuoted() {
    ConnectionSettings settings =
        settings("endpoint = \"127.0.0.1:1\", credentials_json = \"{ hidden\"", Map.of());

    assertThat(settings.toString()).doesNotContain("hidden");
    assertThatThrownBy(() -> Connection.lease(settings))
        .hasMessageContaining("credentials_json is not a Google credentials file")
        .hasNoCause()
        .message()
        .doesNotContain("hidden");
  }

  @Test
  void aKeyOfAnotherUniverseIsNotUsed(@TempDir Path folder) throws Exception {
    String key =
        "endpoint = \"127.0.0.1:1\", credentials_path = \""
            + TlsFront.strangerKeyFile(folder.resolve("key.json"))
            + '"';

    assertThatThrownBy(() ->
            Connection.lease(settings(key, Map.of("GOOGLE_CLOUD_UNIVERSE_DOMAIN", "cloud.test"))))
        .hasMessageContainingAll("googleapis.com", "cloud.test", "universe_domain");
  }
}
