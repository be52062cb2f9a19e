package io.cloudconnectors.datahub;

import io.cloudconnectors.core.contract.OptionDocs;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OptionDocsTest {
  @Test
  void theSinksPagesListItsOptions() throws IOException {
    OptionDocs.assertDocumented(
        new DataHubSinkFactory(), "datahub-sink.md", "sinks.md", "datahub-connection.md");
  }

  @Test
  void theSourcesPagesListItsOptions() throws IOException {
    OptionDocs.assertDocumented(
        new DataHubSourceFactory(), "datahub-source.md", "sources.md", "datahub-connection.md");
  }
}
