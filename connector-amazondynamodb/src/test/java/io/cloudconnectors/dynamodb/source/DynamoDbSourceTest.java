package io.cloudconnectors.dynamodb.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.fasterxml.jackson.databind.JsonNode;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DynamoDbSourceTest extends DynamoDbTest {
  private final List<JsonNode> scans = new CopyOnWriteArrayList<>();

  @BeforeEach
  void watchScans() {
    scans.clear();
    service.intercept((operation, request, real) -> {
      // The look at a few items with which a job starts is its only scan of one segment.
      if (operation.equals("Scan") && request.get("TotalSegments").asInt() > 1) {
        scans.add(request);
      }
      return real.call();
    });
  }

  @Test
  void onlyTheSchemasAttributesAndTheKeysAreAskedForWhateverTheirNames() throws Exception {
    String table = newTable("pk S");
    service.put(
        table,
        List.of(
            Map.of(
                "pk",
                fromS("k"),
                "name",
                fromS("1"),
                "a-type",
                fromS("2"),
                "_x",
                fromS("3"),
                "a.b",
                fromS("4"),
                "#0, pk",
                fromS("5"),
                "unread",
                fromS("6"))));
    List<String> names = List.of("name", "a-type", "_x", "a.b", "#0, pk");
    Map<String, Object> options = service.options(table);
    options.put(
        "schema",
        Map.of(
            "columns",
            names.stream().map(name -> Map.of("name", name, "type", "string")).toList()));

    assertThat(SourceRun.read(new DynamoDbSourceFactory(), options, 1))
        .singleElement()
        .extracting(SeaTunnelRow::getFields)
        .isEqualTo(new Object[] {"1", "2", "3", "4", "5"});
    assertThat(scans.get(0).get("ExpressionAttributeNames"))
        .extracting(JsonNode::asText)
        .containsAll(names)
        .contains("pk")
        .hasSize(6);
    assertThat(scans.get(0).has("Limit")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000, 1_100})
  void aThousandColumnsAreReadOnEitherSideOfTheExpressionLimit(int columns) throws Exception {
    String table = newTable("c0 N");
    service.put(
        table,
        List.of(
            IntStream.range(0, columns)
                .boxed()
                .collect(Collectors.toMap(i -> "c" + i, i -> fromN("" + i)))));
    List<SeaTunnelRow> rows =
        read(
            table,
            "",
            IntStream.range(0, columns)
                .mapToObj(i -> "c" + i + " = int")
                .collect(Collectors.joining(",")));
    assertThat(rows.get(0).getFields())
        .containsExactly(IntStream.range(0, columns).boxed().toArray());
    assertThat(scans.get(0).has("ProjectionExpression")).isEqualTo(columns == 1_000);
  }

  @Test
  void theScanOptionsReachTheService() throws Exception {
    String table = newLedger(Tables.ledgerRows(20));
    assertThat(
            read(
                table,
                "scan_item_limit = 2, parallel_scan_threads = 3, consistent_read = true",
                "id = string"))
        .hasSize(20);
    assertThat(scans)
        .hasSizeGreaterThanOrEqualTo(10)
        .allSatisfy(scan -> {
          assertThat(scan.get("Limit").asInt()).isEqualTo(2);
          assertThat(scan.get("TotalSegments").asInt()).isEqualTo(3);
          assertThat(scan.get("ConsistentRead").asBoolean()).isTrue();
        });
  }

  @Test
  void anEmptyPageWithALastKeyDoesNotEndTheScan() throws Exception {
    String table = newLedger(Tables.ledgerRows(9));
    service.intercept((operation, request, real) -> {
      if (operation.equals("Scan")) {
        request
            .put("FilterExpression", "version > :v")
            .putObject("ExpressionAttributeValues")
            .putObject(":v")
            .put("N", "5");
      }
      return real.call();
    });
    assertThat(read(table, "scan_item_limit = 1, parallel_scan_threads = 1", "version = int"))
        .extracting(row -> row.getField(0))
        .containsExactlyInAnyOrder(6, 7, 8);
  }

  @Test
  void aValueThatDoesNotFitFailsWithTableFieldKeyAndCause() {
    String table = newTable("id S", "n N");
    service.put(
        table, List.of(Map.of("price", fromN("19.99"), "id", fromS("book"), "n", fromN("2"))));
    assertThatThrownBy(() -> read(table, "", "price = int"))
        .hasMessageContainingAll(table, "key (book, 2), field price: 19.99 has a fraction");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 600})
  void aRoleWithoutDescribeTableStillReads(int rows) throws Exception {
    String table = newLedger(Tables.ledgerRows(rows));
    service.inject(Faults.NONE.withDescribeDenied(true));
    assertThat(read(table, "parallel_scan_threads = 1", "version = int"))
        .hasSize(rows)
        .doesNotHaveDuplicates();
  }

  @Test
  void eachOfSeveralTablesHasItsOwnSchemaAndInheritsTheRest() throws Exception {
    String first = newLedger(Tables.ledgerRows(2));
    String second = newLedger(Tables.ledgerRows(1));
    Map<String, Object> options =
        Tables.with(
            service.connection(),
            ("tables_configs = [{table = %s, schema {fields {version = int}}},"
                    + " {table = %s, schema {fields {id = string}}}]")
                .formatted(first, second));
    assertThat(SourceRun.read(new DynamoDbSourceFactory(), options, 2))
        .extracting(row -> row.getTableId() + " " + row.getField(0))
        .containsExactlyInAnyOrder(first + " 0", first + " 1", second + " key-0");
  }

  @Test
  void ourSinksLearnTheKeyButOtherSinksSeeNoPrimaryKey() {
    CatalogTable produced =
        SourceRun.build(
                new DynamoDbSourceFactory(), service.sourceOptions(newLedger()), JobMode.BATCH)
            .getProducedCatalogTables()
            .get(0);
    assertThat(Upstream.of(produced).primaryKey()).containsExactly("id");
    assertThat(produced.getTableSchema().getPrimaryKey()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, 8",
    "0, 3, 24",
    "100, 1, 2",
    "100, 3, 6",
    "50000000, 2, 16",
    "1000000000000, 2, 480"
  })
  void segmentsFollowParallelismAndSize(long tableBytes, int parallelism, int expected) {
    assertThat(new Segments(null, tableBytes).splits(parallelism)).hasSize(expected);
  }
}
