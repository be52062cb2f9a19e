package io.cloudconnectors.dynamodb.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys, times and conditions, as tables are really designed. */
class TableDesignTest extends DynamoDbTest {
  private static final LocalDateTime TIME = LocalDateTime.of(2024, 1, 2, 3, 4);
  private static final String LEDGER = "id = string, version = bigint, payload = string";

  @Test
  void templatesMakeTheKeysOfANewTableAndOfASparseIndex() throws Exception {
    String table = newName();
    String options =
        """
        key_templates { SK = "ORDER#{placed}#{line:3}", PK = "USER#{id}", by_city = "CITY#{city}" }
        time_formats { placed = iso_utc }, time_zone = UTC, null_mode = skip
        """;

    write(
        table,
        options,
        "id = int, placed = timestamp, line = int, city = string",
        row(7, TIME, 1, null),
        row(7, TIME, 2, "Oslo"),
        row(7, TIME, 3, "Rome"),
        row(RowKind.DELETE, 7, TIME, 3, null));

    assertThat(service.dump(table))
        .extracting(item ->
            item.get("PK")
                + " "
                + item.get("SK")
                + " "
                + item.get("by_city")
                + " "
                + item.get("line"))
        .containsExactly(
            "USER#7 ORDER#2024-01-02T03:04:00.000000000Z#001 null 1",
            "USER#7 ORDER#2024-01-02T03:04:00.000000000Z#002 CITY#Oslo 2");
  }

  @Test
  void templatesUnderWhichTwoRowsCouldCollideAreRefused() {
    CatalogTable keyed = Tables.of("t", "fields { a = string, b = string }", "a", "b");

    assertThatThrownBy(() ->
            SinkRun.write(
                new DynamoDbSinkFactory(),
                Tables.with(
                    service.options(newName()), "key_templates { PK = \"A#{a}\", SK = PROFILE }"),
                keyed,
                List.of()))
        .hasMessageContaining("only a part of upstream's key");
    assertThatThrownBy(() ->
            write(
                newName(),
                "key_templates { PK = \"{a}#{b}\" }",
                "a = string, b = string",
                row("x#y", "z"),
                row("x", "y#z")))
        .hasMessageContainingAll("key (x, y#z)", "could get the same row key");
  }

  @Test
  void aKeyMatchesAFieldInAnyLetterCaseUnlessTwoDo() throws Exception {
    String table = newTable("OrderId S");

    write(table, "", "orderid = string", row("a"), row("b"), row(RowKind.DELETE, "b"));

    assertThat(service.dump(table)).containsExactly(Map.of("OrderId", "a"));
    assertThatThrownBy(() -> write(table, "", "orderid = string, ORDERID = string"))
        .hasMessageContaining("no field OrderId");
  }

  @Test
  void aTimeToLiveIsReadAsATimestampWithOrWithoutASchema() throws Exception {
    String table = newTable("id S");
    String format = "time_formats { expires = epoch_seconds }";
    write(
        table,
        format + ", time_zone = UTC",
        "id = string, expires = timestamp",
        row("a", TIME.plusNanos(5)));

    assertThat(service.items(table).getFirst().get("expires").n()).isEqualTo("1704164640");
    assertThat(read(table, format, "expires = timestamp").getFirst().getFields())
        .containsExactly(TIME);
    assertThat(
            SourceRun.read(
                    new DynamoDbSourceFactory(), Tables.with(service.options(table), format), 1)
                .getFirst()
                .getFields())
        .containsExactlyInAnyOrder("a", TIME);
  }

  private void rewrite(String table, String sourceOptions) throws Exception {
    Map<String, Object> options =
        Tables.with(
            service.options(table), "schema { fields { at = timestamp } }\n" + sourceOptions);
    CatalogTable produced =
        SourceRun.build(new DynamoDbSourceFactory(), options, JobMode.BATCH)
            .getProducedCatalogTables()
            .getFirst();
    SinkRun.write(
        new DynamoDbSinkFactory(),
        service.options(table),
        produced,
        SourceRun.read(new DynamoDbSourceFactory(), options, 1));
  }

  @Test
  void aTableWithATimeInItsKeyIsRewrittenOnlyInItsOwnFormat() throws Exception {
    String table = newTable("at S");
    service.put(table, "{\"at\":{\"S\":\"2024-01-02T03:04:00Z\"}}");

    assertThatThrownBy(() -> rewrite(table, ""))
        .hasMessageContainingAll("key field at", "time_formats");
    rewrite(table, "time_formats { at = \"yyyy-MM-dd'T'HH:mm:ss'Z'\" }");

    assertThat(service.dump(table)).containsExactly(Map.of("at", "2024-01-02T03:04:00Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "write_mode = insert | 5 5 5 1 | 3",
        "version_column = version | 5 5 9 1 | 1",
        "version_column = version, write_mode = update | 5 5 9 1 | 1"
      })
  void aRowThatLosesToTheStoredItemIsCountedAndNotBad(String options, String versions, int skipped)
      throws Exception {
    String table =
        newLedger(Stream.of("a", "b", "c").map(id -> new LedgerRow(id, 5, "live")).toList());

    try (SinkRun run =
        new SinkRun(
            new DynamoDbSinkFactory(),
            Tables.with(service.options(table), options),
            Tables.LEDGER)) {
      run.writeAll(
          List.of(
              new LedgerRow("a", 4, "x"),
              new LedgerRow("b", 5, "x"),
              new LedgerRow("c", 9, "x"),
              new LedgerRow("d", 1, "x")));
      run.checkpoint();
      assertThat(run.metric("CloudSinkSkippedRows")).isEqualTo(skipped);
      assertThat(run.metric("CloudSinkRows")).isEqualTo(4 - skipped);
    }

    assertThat(
            service.ledger(table).stream()
                .sorted(Comparator.comparing(LedgerRow::id))
                .map(item -> "" + item.version()))
        .containsExactly(versions.split(" "));
  }

  @Test
  void anOlderChangeOrDeleteNeverUndoesANewerOne() throws Exception {
    String table = newTable("id S");

    write(
        table,
        "version_column = version, flush_interval_ms = 9000",
        LEDGER,
        row("a", 1L, "x"),
        row("a", 3L, "new"),
        row("a", 2L, "old"),
        row(RowKind.DELETE, "a", 2L, null),
        row("b", 1L, "x"),
        row(RowKind.DELETE, "b", 1L, null));

    assertThat(service.ledger(table)).containsExactly(new LedgerRow("a", 3, "new"));
    assertThatThrownBy(() -> write(table, "version_column = payload", LEDGER))
        .hasMessageContaining("would not sort");
    assertThatThrownBy(() -> write(table, "version_column = version", LEDGER, row("c", null, "x")))
        .hasMessageContaining("must not be null");
  }

  @Test
  void aNewTableGetsItsTtlStreamCapacityAndTags() throws Exception {
    String table = newName();
    Map<String, JsonNode> requests = new ConcurrentHashMap<>();
    service.intercept((operation, request, real) -> {
      requests.put(operation, request.deepCopy());
      return operation.equals("UpdateTimeToLive")
          ? new Reply(200, Reply.JSON.createObjectNode())
          : real.call();
    });

    write(
        table,
        "key_columns = [id], ttl_attribute = Expires, time_zone = UTC, stream_view_type = new_image, read_capacity_units = 3, write_capacity_units = 4, tags { team = data }",
        "id = string, expires = timestamp",
        row("a", TIME));

    assertThat(requests.get("CreateTable").toString().replace("\"", ""))
        .contains(
            "BillingMode:PROVISIONED",
            "ReadCapacityUnits:3,WriteCapacityUnits:4",
            "StreamEnabled:true,StreamViewType:NEW_IMAGE",
            "Tags:[{Key:team,Value:data}]");
    assertThat(
            requests
                .get("UpdateTimeToLive")
                .get("TimeToLiveSpecification")
                .toString()
                .replace("\"", ""))
        .isEqualTo("{Enabled:true,AttributeName:expires}");
    assertThat(service.items(table).getFirst().get("expires").n()).isEqualTo("1704164640");
  }
}
