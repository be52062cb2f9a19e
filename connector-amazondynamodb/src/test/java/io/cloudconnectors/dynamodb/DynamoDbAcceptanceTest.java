package io.cloudconnectors.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.contract.Acceptance;
import io.cloudconnectors.core.contract.Prerequisite;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DynamoDbAcceptanceTest extends Acceptance {
  @Override
  protected String variable() {
    return "LIVE_DYNAMODB";
  }

  @Override
  protected String cost() {
    return "a dozen on-demand tables for a minute each, about 5,000 write units and 2,000 read units";
  }

  @Override
  protected StandIn startStandIn() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSinkFactory sink() {
    return new DynamoDbSinkFactory();
  }

  @Override
  protected PipelineSourceFactory source() {
    return new DynamoDbSourceFactory();
  }

  @Override
  protected String sinkBlock() {
    return "key_columns = [id], table = " + table;
  }

  @Override
  protected String sourceBlock(List<String> fields) {
    return "consistent_read = true, table = "
        + table
        + ", schema { "
        + columns(fields, name -> name)
        + " }";
  }

  private TableClient client() {
    return TableAddress.from(connection(DynamoDbOptions.ALL), table, retries()).open();
  }

  @Override
  protected void removeTable() {
    try (TableClient client = client()) {
      client.drop();
    }
  }

  /**
   * The request is JSON in which single quotes stand for double ones, and TABLE for the table's
   * name.
   */
  private void call(String operation, String request) throws IOException {
    try (TableClient client = client()) {
      client
          .wire()
          .call(operation, request.replace('\'', '"').replace("TABLE", table).getBytes(UTF_8));
    }
  }

  private void put(String... items) throws IOException {
    call(
        "BatchWriteItem",
        Stream.of(items)
            .map("{'PutRequest':{'Item':%s}}"::formatted)
            .collect(Collectors.joining(",", "{'RequestItems':{'TABLE':[", "]}}")));
  }

  @Test
  void dropDataEmptiesATable() throws Exception {
    assertDropDataEmptiesTheTable();
  }

  @Test
  void aFilterAndAQueryChooseTheirItems() throws Exception {
    List<LedgerRow> rows =
        LongStream.range(0, 20).mapToObj(i -> new LedgerRow("key-" + i % 2, i, "x")).toList();
    write("key_columns = [id, version]", rows);
    String values =
        ", scan_item_limit = 3, expression_attribute_names { v = version }, expression_attribute_values ";

    assertThat(read("filter_expression = \"#v >= :least\"" + values + "{ least = 17 }"))
        .containsExactlyInAnyOrderElementsOf(rows.subList(17, 20));
    assertThat(
            read(
                "key_condition_expression = \"id = :id AND #v < :most\""
                    + values
                    + "{ id = key-0, most = 10 }"))
        .extracting(LedgerRow::version)
        .containsExactly(0L, 2L, 4L, 6L, 8L);
  }

  @Test
  void aStreamFromItsTipGivesEachLaterChangeOnceAcrossARestore() throws Exception {
    write("", List.of(new LedgerRow("a", 1, "x")));
    call(
        "UpdateTable",
        "{'TableName':'TABLE','StreamSpecification':{'StreamEnabled':true,'StreamViewType':'NEW_AND_OLD_IMAGES'}}");
    String block = "read_mode = stream, start_mode = latest";
    List<SeaTunnelRow> changes = new ArrayList<>();
    SourceRun.State state = null;

    for (long version = 2; version <= 3; version++) {
      try (SourceRun run = stream(block, state)) {
        write("", List.of(new LedgerRow("a", version, "x")));
        run.pollUntil(() -> run.rows().size() >= 2);
        state = run.checkpoint();
        changes.addAll(run.rows());
      }
    }

    assertThat(changes)
        .extracting(change -> change.getRowKind().shortString() + change.getField(1))
        .containsExactly("-U1", "+U2", "-U2", "+U3");
  }

  /** The real service takes five minutes at least, and the export stays in the bucket. */
  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void anExportHasEveryItemAndItsManifestsAddUp() throws Exception {
    String bucket =
        isLive()
            ? Prerequisite.require(
                Optional.ofNullable(System.getenv("LIVE_EXPORT_BUCKET")),
                "set LIVE_EXPORT_BUCKET as docs/testing.md says")
            : "bucket";
    List<LedgerRow> rows = Tables.ledgerRows(200);
    write("", rows);
    if (isLive()) {
      await()
          .atMost(Duration.ofMinutes(5))
          .pollInterval(Duration.ofSeconds(5))
          .ignoreExceptions()
          .untilAsserted(() ->
              call(
                  "UpdateContinuousBackups",
                  "{'TableName':'TABLE','PointInTimeRecoverySpecification':{'PointInTimeRecoveryEnabled':true}}"));
      // An export is sure to have only what was written a minute before it.
      Thread.sleep(Duration.ofMinutes(2));
    }
    try (SourceRun run = stream("read_mode = export, export_bucket = \"" + bucket + "\"", null)) {
      while (!run.hasEnded()) {
        run.poll();
      }
      assertThat(run.rows()).map(Tables::ledgerRow).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  @Test
  void anItemTakes400Kilobytes() throws Exception {
    write("", List.of());
    assertLimit(
        400 << 10,
        bytes -> put("{'id':{'S':'a'},'v':{'S':'" + "x".repeat(bytes - "idav".length()) + "'}}"));
  }

  @Test
  void aKeyTakes2048BytesAndANumber38Digits() throws Exception {
    write("", List.of());
    assertLimit(2048, bytes -> put("{'id':{'S':'" + "x".repeat(bytes) + "'}}"));
    assertLimit(38, digits -> put("{'id':{'S':'a'},'v':{'N':'" + "1".repeat(digits) + "'}}"));
  }

  @Test
  void valuesNest32Levels() throws Exception {
    write("", List.of());
    assertLimit(
        32,
        levels ->
            put(
                "{'id':{'S':'a'},'v':"
                    + "{'L':[".repeat(levels - 1)
                    + "{'N':'1'}"
                    + "]}".repeat(levels - 1)
                    + "}"));
  }

  @Test
  void aBatchTakes25Items() throws Exception {
    write("", List.of());
    assertLimit(
        25,
        items ->
            put(
                IntStream.range(0, items)
                    .mapToObj("{'id':{'S':'%d'}}"::formatted)
                    .toArray(String[]::new)));
  }
}
