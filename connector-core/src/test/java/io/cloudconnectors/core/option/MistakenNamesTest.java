package io.cloudconnectors.core.option;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MistakenNamesTest {
  private static final List<String> DECLARED =
      List.of(
          "url",
          "table",
          "index",
          "ignore_deletes",
          "write_mode",
          "rowkey_prefixes",
          "key_columns",
          "filter_expression",
          "schema_save_mode",
          "flush_interval_ms",
          "batch_size",
          "secret_access_key",
          "tables_configs",
          "region");

  @ParameterizedTest
  @CsvSource({
    "ignore_delete, ignore_deletes",
    "write_mod, write_mode",
    "rowkey_prefix, rowkey_prefixes",
    "endpoint, url",
    "Topic, table",
    "tabel, table",
    "rowkey_column, key_columns",
    "accessKey, secret_access_key",
    "filter, filter_expression",
    "index_name, index",
    "table_configs, tables_configs",
    "flush_interval, flush_interval_ms"
  })
  void aNearMissOrAnotherPluginsNameIsRecognized(String typed, String meant) {
    assertThat(MistakenNames.meantBy(typed, DECLARED)).containsExactly(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "schema",
        "batch_interval_ms",
        "scan_item_limit",
        "parallel_scan_threads",
        "comment",
        "metadata_datasource_id",
        "label",
        "id"
      })
  void whatSeaTunnelAcceptsOrResemblesNothingPasses(String typed) {
    assertThat(MistakenNames.meantBy(typed, DECLARED)).isEmpty();
  }
}
