package io.cloudconnectors.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.Log;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.VerifyContract;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;

class DynamoDbModesTest extends VerifyContract<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new DynamoDbSinkFactory();
  }

  @Override
  protected PipelineSourceFactory sourceFactory() {
    return new DynamoDbSourceFactory();
  }

  @Override
  protected List<String> forecastOfNewLedger() {
    return List.of("the key [id], on demand", "30 write units", "4,000 units a second");
  }

  @Test
  void itemsAreComparedByValueAndReportedByTheirInnermostDifference(@TempDir Path directory)
      throws Exception {
    String table = newName();
    service.create(table, "id N");
    service.put(
        table,
        """
        {"id":{"N":"1"},"n":{"N":"1"},"s":{"NS":["2","1"]},"m":{"M":{"b":{"L":[{"N":"10"},{"S":"7"}]},"a":{"B":"AQ=="}}}}\
        """);
    String item =
        """
        {"m":{"M":{"a":{"B":"AQ=="},"b":{"L":[{"N":"1E1"},{"S":"7"}]}}},"s":{"NS":["1.0","2"]},"n":{"N":"1.00"},"id":{"N":"1.0"}}\
        """;
    Map<String, Object> options =
        Tables.with(
            service.options(table),
            "item_column = item, sink_mode = verify, recheck_after_ms = 0, report_path = \""
                + directory
                + "\"");
    CatalogTable items = Tables.of("items", "fields { item = string }");
    SinkRun.write(factory(), options, items, List.of(Tables.row(item)));
    assertThatThrownBy(() ->
            SinkRun.write(
                factory(),
                options,
                items,
                List.of(Tables.row(item.replace("{\"S\":\"7\"}", "{\"N\":\"7\"}")))))
        .hasMessageContaining(directory.toString());
    assertThat(Letters.in(directory))
        .containsExactly(
            """
            {"table":"DynamoDB table %s","finding":"different","key":{"id":{"N":"1"}},"field":"m.b[1]","expected":{"N":"7"},"found":{"S":"7"}}\
            """
                .formatted(table));
  }

  @Test
  void writeUnitsFollowEachItemsSizeAndIndexes() {
    String table = newName();
    service.create(
        DynamoDbStandIn.definition(table, "id S")
            .attributeDefinitions(
                DynamoDbStandIn.definition(table, "id S", "version N")
                    .build()
                    .attributeDefinitions())
            .billingMode(BillingMode.PROVISIONED)
            .provisionedThroughput(units -> units.readCapacityUnits(1L).writeCapacityUnits(1L))
            .globalSecondaryIndexes(index ->
                index
                    .indexName("byVersion")
                    .keySchema(key -> key.attributeName("version").keyType(KeyType.HASH))
                    .projection(projection -> projection.projectionType(ProjectionType.KEYS_ONLY))
                    .provisionedThroughput(
                        units -> units.readCapacityUnits(1L).writeCapacityUnits(1L))));
    // The names take 16 bytes, the id 1, and a number of five digits 4.
    List<LedgerRow> rows =
        List.of(
            new LedgerRow("a", 12345, "x".repeat(1003)),
            new LedgerRow("b", 12345, "x".repeat(1004)));
    assertThat(Log.of(() -> run(table, "sink_mode = dry_run", rows)))
        .contains("take 5 write units, and at least 2.5 s at its provisioned 2 units a second");
  }

  @Test
  void lookUpsKeepToTheCapacityLimit() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(40);
    String table = newLedger(rows);
    Instant start = Instant.now();
    run(table, "sink_mode = verify, max_capacity_units = 40, on_extra_rows = ignore", rows);
    assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(600));
  }
}
