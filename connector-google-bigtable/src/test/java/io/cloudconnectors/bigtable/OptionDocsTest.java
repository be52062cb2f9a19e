package io.cloudconnectors.bigtable;

import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.core.contract.OptionDocs;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OptionDocsTest {
  @Test
  void theSinksPagesListItsOptions() throws IOException {
    OptionDocs.assertDocumented(
        new BigtableSinkFactory(),
        "bigtable-sink.md",
        "sinks.md",
        "moving-a-table.md",
        "bigtable-connection.md");
  }

  @Test
  void theSourcesPagesListItsOptions() throws IOException {
    OptionDocs.assertDocumented(
        new BigtableSourceFactory(),
        "bigtable-source.md",
        "bigtable-changes.md",
        "sources.md",
        "bigtable-connection.md");
  }
}
