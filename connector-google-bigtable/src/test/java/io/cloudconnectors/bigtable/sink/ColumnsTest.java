package io.cloudconnectors.bigtable.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.standin.Faults;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest extends BigtableTest {
  @Test
  void everyTypeIsStoredInTheDocumentedBytesAndReadsBack() throws Exception {
    String[] fields = {
      "id string",
      "cf:a tinyint",
      "cf:b smallint",
      "cf:c int",
      "cf:d bigint",
      "cf:e float",
      "cf:f double",
      "cf:g boolean",
      "cf:h bytes",
      "cf:i string",
      "cf:j decimal(12, 8)",
      "cf:k date",
      "cf:l time",
      "cf:m timestamp",
      "cf:n timestamp",
      "cf:o array<int>",
      "cf:p map<string, int>",
      "cf:q { x = int }"
    };
    SeaTunnelRow row =
        row(
            "k",
            (byte) -2,
            (short) 258,
            1,
            2L,
            1f,
            -2d,
            true,
            new byte[] {0, -1},
            "漢",
            new BigDecimal("0.00000001"),
            LocalDate.of(2024, 1, 31),
            LocalTime.of(10, 0),
            LocalDateTime.of(2024, 1, 31, 10, 0),
            LocalDateTime.of(2024, 1, 31, 10, 0, 0, 120_000_000),
            new Integer[] {1, null},
            Map.of("a", 1),
            row(7));
    write("", upstream(fields), row);
    assertThat(cells())
        .containsExactly(
            "k cf:a=0xfe",
            "k cf:b=0x0102",
            "k cf:c=0x00000001",
            "k cf:d=0x0000000000000002",
            "k cf:e=0x3f800000",
            "k cf:f=0xc000000000000000",
            "k cf:g=0x01",
            "k cf:h=0x00ff",
            "k cf:i=漢",
            "k cf:j=0.00000001",
            "k cf:k=2024-01-31",
            "k cf:l=10:00:00",
            "k cf:m=2024-01-31 10:00:00",
            "k cf:n=2024-01-31 10:00:00.120",
            "k cf:o=[1,null]",
            "k cf:p={\"a\":1}",
            "k cf:q={\"x\":7}");
    assertThat(read("rowkey_column = id", fields)).containsExactly(Values.comparable(row));
  }

  @Test
  void aFamilyIsTheOwnEntryElseThePrefixElseCf() throws Exception {
    write(
        "column_family { NAME = info }",
        upstream("id string", "name string", "stats:age string", "plain string"),
        row("k", "n", "a", "p"));
    assertThat(cells()).containsExactlyInAnyOrder("k info:name=n", "k stats:age=a", "k cf:plain=p");
  }

  @Test
  void allColumnsComesBeforeAPrefixWhichIsDroppedOnlyInItsOwnFamily() throws Exception {
    write(
        "column_family { all_columns = data }",
        upstream("id string", "data:a string", "stats:b string"),
        row("k", "1", "2"));
    assertThat(cells()).containsExactlyInAnyOrder("k data:a=1", "k data:stats:b=2");
  }

  @Test
  void aRowFieldIsAFamilyOnlyIfTheTableHasOneOfItsName() throws Exception {
    service.createTable(table, "stats");
    write(
        "",
        upstream("id string", "stats { a = string }", "other { a = string }"),
        row("k", row("1"), row("2")));
    assertThat(cells()).containsExactlyInAnyOrder("k stats:a=1", "k cf:other={\"a\":\"2\"}");
    assertThat(read("", "stats { a = string }", "cf:other { a = string }"))
        .containsExactly(values(row("1"), row("2")));
  }

  @Test
  void aRowFieldsOwnEntryDecidesWhereTheTableCannotBeDescribed() throws Exception {
    service.createTable(table, "stats", "cf");
    service.inject(Faults.NONE.withDescribeDenied(true));
    CatalogTable upstream = upstream("id string", "stats { a = string }");
    assertThatThrownBy(() -> write("", upstream)).hasMessageContainingAll("stats", "column_family");
    write("column_family { stats = stats }", upstream, row("k", row("1")));
    assertThat(cells()).containsExactly("k stats:a=1");
  }

  @Test
  void twoFieldsOnOneColumnFailBeforeAnyTableIsMade() {
    assertThatThrownBy(() -> write("", upstream("id string", "a string", "cf:a string")))
        .hasMessageContainingAll("a and cf:a", "column_family");
    assertThat(service.tables()).doesNotContain(table);
  }

  @Test
  void aMissingFamilyIsAddedOrRefusedAsTheModeSays() throws Exception {
    service.createTable(table, "old");
    CatalogTable upstream = upstream("id string", "new:a string");
    assertThatThrownBy(() -> write("schema_save_mode = ERROR_WHEN_SCHEMA_NOT_EXIST", upstream))
        .hasMessageContainingAll("lacks", "[new]");
    write("", upstream, row("k", "1"));
    assertThat(service.families(table)).containsExactlyInAnyOrder("old", "new");
  }

  @Test
  void aMissingFamilyFailsAtOnceWhereTheTableCannotBeDescribed() {
    service.createTable(table, "old");
    service.inject(Faults.NONE.withDescribeDenied(true));
    assertThatThrownBy(() -> write("", upstream("id string", "a string"), row("k", "1")))
        .hasMessageContainingAll(table, "family not found");
  }

  @Test
  void dropDataKeepsTheFamiliesUnlessTheSchemaIsRecreated() throws Exception {
    service.createTable(table, "old");
    CatalogTable upstream = upstream("id string", "a string");
    write("data_save_mode = DROP_DATA", upstream);
    assertThat(service.families(table)).containsExactlyInAnyOrder("old", "cf");
    write("data_save_mode = DROP_DATA, schema_save_mode = RECREATE_SCHEMA", upstream);
    assertThat(service.families(table)).containsExactly("cf");
  }

  @Test
  void aRowOfNullsExistsAndCanBeDeleted() throws Exception {
    CatalogTable upstream = upstream("id string", "a int", "b string");
    write("", upstream, row("k", null, null));
    assertThat(cells()).containsExactly("k cf:=");
    assertThat(read("", "rowkey string", "cf:a int", "cf:b string"))
        .containsExactly(values("k", null, null));
    write("", upstream, row(RowKind.DELETE, "k", null, null));
    assertThat(cells()).isEmpty();
  }

  @Test
  void aRowThatIsOnlyAKeyExists() throws Exception {
    write("column_family { all_columns = data }", upstream("id string"), row("k"));
    assertThat(cells()).containsExactly("k data:=");
    assertThat(read("", "rowkey string")).containsExactly(values("k"));
  }

  @Test
  void aHundredRowsOfAThousandAndOneColumnsAreWritten() throws Exception {
    String[] fields =
        IntStream.rangeClosed(0, 1001)
            .mapToObj(i -> i == 0 ? "id int" : "c" + i + " int")
            .toArray(String[]::new);
    write(
        "flush_interval_ms = 60000",
        upstream(fields),
        IntStream.range(0, 100)
            .mapToObj(id -> row(Collections.nCopies(1002, id).toArray()))
            .toArray(SeaTunnelRow[]::new));
    assertThat(service.rows(table)).hasSize(100).allMatch(row -> row.getCells().size() == 1001);
  }

  @Test
  void theTablePlaceholderTakesTheUpstreamName() throws Exception {
    write("table = \"copy_${table}\"", upstream("id string", "a string"), row("k", "1"));
    assertThat(service.dump("copy_upstream")).containsExactly(Map.of("rowkey", "k", "cf:a", "1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rowkey_column = [] | at least one field",
        "rowkey_column = [nope] | rowkey_column names \"nope\"",
        "rowkey_column = [list] | which is ARRAY<INT>",
        "version_column = id | needs a BIGINT",
        "column_family { list = \"a b\" } | no name for a column family",
        "batch_mutation_size = 0 | batch_mutation_size must be at least 1",
        "table = \"a/b\" | a table's id",
        "project_id = \"projects/p\" | project_id must be a bare id"
      })
  void aWrongOptionFailsAtStart(String option, String message) {
    assertThatThrownBy(() -> write(option, upstream("id string", "list array<int>")))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(message);
  }
}
