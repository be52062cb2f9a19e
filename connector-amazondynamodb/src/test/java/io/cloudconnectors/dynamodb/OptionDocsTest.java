package io.cloudconnectors.dynamodb;

import io.cloudconnectors.core.contract.OptionDocs;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OptionDocsTest {
  @Test
  void theSinksPagesListItsOptions() throws IOException {
    OptionDocs.assertDocumented(
        new DynamoDbSinkFactory(),
        "dynamodb-sink.md",
        "sinks.md",
        "moving-a-table.md",
        "dynamodb-connection.md");
  }

  @Test
  void theSourcesPagesListItsOptions() throws IOException {
    OptionDocs.assertDocumented(
        new DynamoDbSourceFactory(),
        "dynamodb-source.md",
        "dynamodb-exports.md",
        "sources.md",
        "dynamodb-connection.md");
  }
}
