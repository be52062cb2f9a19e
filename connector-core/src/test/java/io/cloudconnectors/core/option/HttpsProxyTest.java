package io.cloudconnectors.core.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpsProxyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "db.cloud.test | ''                    | true",
        "DB.cloud.test | cloud.test            | false",
        "db.cloud.test | 'a.test, .Cloud.test' | false",
        "db.cloud.test | *.cloud.test          | false",
        "db.cloud.test | db.cloud.test:443     | false",
        "db.cloud.test | *                     | false",
        "db.cloud.test | loud.test,            | true",
        "10.0.0.1      | 10.0.0.1              | false",
        "127.0.0.1     | ''                    | false",
        "127.0.0.1.test | ''                   | true",
        "[::1]         | ''                    | false",
        "LocalHost     | ''                    | false"
      })
  void loopbackAndTheHostsInNoProxyAreReachedDirectly(String host, String exempt, boolean proxied) {
    assertThat(
            HttpsProxy.forHost(host, Map.of("HTTPS_PROXY", "proxy.test:3128", "no_proxy", exempt))
                != null)
        .isEqualTo(proxied);
  }

  @Test
  void aLoginIsDecodedAndNeverShown() {
    HttpsProxy proxy =
        HttpsProxy.forHost(
            "db.test",
            Map.of("https_proxy", " HTTP://me:hu%40sh@proxy.test/ ", "HTTPS_PROXY", "other"));

    assertThat(proxy).isEqualTo(new HttpsProxy("proxy.test", 80, "me", new Secret("hu@sh")));
    assertThat(proxy.toString()).doesNotContain("hu@sh");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "socks5://me:hush@proxy.test",
        "http://me:hush hush@proxy.test",
        "https://me:hush@proxy.test"
      })
  void aProxyThatCannotBeUsedIsRefusedAndNotPassedBy(String url) {
    assertThatThrownBy(() -> HttpsProxy.forHost("db.test", Map.of("HTTPS_PROXY", url)))
        .hasMessageContaining("HTTPS_PROXY must be like")
        .hasMessageNotContaining("hush");
  }
}
