package io.cloudconnectors.dynamodb.export;

import io.cloudconnectors.core.contract.SourceContract;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.SneakyThrows;

/** Each ledger is read through an export in S3. */
class ExportSourceContractTest extends SourceContract<DynamoDbStandIn> {
  private final Map<String, String> urls = new HashMap<>();

  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DynamoDbSourceFactory();
  }

  @Override
  protected String firstCheckpoint() {
    return "format-5-export.txt";
  }

  @Override
  protected Map<String, Object> options(String table, String more) {
    if (!urls.containsKey(table) && service.tables().contains(table)) {
      urls.put(table, export(table));
    }
    return Tables.with(
        super.options(table, more),
        "read_mode = export, export_path = \"%s\""
            .formatted(urls.getOrDefault(table, "s3://bucket/" + table)));
  }

  @SneakyThrows(IOException.class)
  private String export(String table) {
    return service.exports().full(table, "bucket", table, Instant.now()).url();
  }

  /** The export is made before any fault is injected. */
  @Override
  protected String newLedger(List<LedgerRow> rows) {
    String table = super.newLedger(rows);
    options(table, "");
    return table;
  }
}
