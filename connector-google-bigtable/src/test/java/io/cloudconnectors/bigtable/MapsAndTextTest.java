package io.cloudconnectors.bigtable;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.apache.seatunnel.api.table.type.RowKind.DELETE;
import static org.apache.seatunnel.api.table.type.RowKind.UPDATE_AFTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.standin.Faults;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapsAndTextTest extends BigtableTest {
  private static final String MAP = "map_columns = [tags]\n";
  private static final CatalogTable TAGGED = upstream("id string", "tags map<string, string>");

  @Test
  void aMapIsAFamilyAndReadsBackWithTheNewestOfEachColumn() throws Exception {
    write(MAP, TAGGED, row("k", Map.of("a", "1", "é", "", "", "2")), row("none", Map.of()));
    put("k", "tags:a", 1000, "older");
    assertThat(cells()).containsExactly("k tags:=2", "k tags:a=1", "k tags:é=", "none tags:=");
    assertThat(read("", "rowkey string", "tags map<string, string>", "tags:a string"))
        .containsExactlyInAnyOrder(
            values("k", Map.of("a", "1", "é", "", "", "2"), "1"), values("none", null, null));
  }

  @Test
  void anUpdateReplacesTheMapAndADeleteRemovesItAlone() throws Exception {
    service.createTable(table, "theirs");
    put("d", "theirs:x", 1000, "kept");
    Map<String, String> old = Map.of("a", "1");
    Map<String, String> next = Map.of("b", "2");
    write(
        MAP,
        TAGGED,
        row("d", old),
        row(DELETE, "d", null),
        row("i", old),
        row("i", next),
        row("u", old),
        row(UPDATE_AFTER, "u", next));
    write(MAP + "ignore_deletes = true", TAGGED, row(UPDATE_AFTER, "i", null));
    assertThat(cells())
        .containsExactly("d theirs:x=kept", "i tags:=", "i tags:a=1", "i tags:b=2", "u tags:b=2");
  }

  @Test
  void aMapThatCannotComeBackWholeIsABadRow() throws Exception {
    Map<String, String> huge =
        IntStream.rangeClosed(0, 100_000)
            .boxed()
            .collect(Collectors.toMap(String::valueOf, String::valueOf));
    assertThatThrownBy(() -> write(MAP, TAGGED, row("k", huge)))
        .hasMessageContainingAll("CLOUD-02", "100001 mutations");
    assertThatThrownBy(() -> write(MAP, TAGGED, row("k", Map.of("", ""))))
        .hasMessageContainingAll("CLOUD-02", "empty key");
    write(MAP, TAGGED, row("k", Map.of("1", "x", "01", "y")));
    assertThatThrownBy(() -> read("", "tags map<int, string>"))
        .hasMessageContainingAll("key k", "field tags.1", "no key of its own");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "map_columns = [at] | takes MAP fields",
        "map_columns = [tags], column_family { tags = cf } | column cf:*",
        "map_columns = [tags], version_column = at | ignore_deletes = true"
      })
  void aWrongSinkFailsAtStart(String options, String message) {
    assertThatThrownBy(
            () -> write(options, upstream("id string", "at bigint", "tags map<string, int>")))
        .hasMessageContaining(message);
  }

  @Test
  void numbersAreTextInAllFieldsOrInThoseNamed() throws Exception {
    CatalogTable numbers = upstream("id string", "a int", "b boolean", "tags map<int, double>");
    write(MAP + "cell_encoding = TEXT", numbers, row("all", -42, true, Map.of(7, 1.5)));
    write(MAP + "text_columns = [a]", numbers, row("one", 1234, true, null));
    assertThat(cells())
        .containsExactlyInAnyOrder(
            "all cf:a=-42", "all cf:b=true", "all tags:7=1.5", "one cf:a=1234", "one cf:b=0x01");
    String[] fields = {"cf:a int", "cf:b boolean", "tags map<int, double>"};
    assertThat(read("cell_encoding = text, end_rowkey = b", fields))
        .containsExactly(values(-42, true, Map.of(7, 1.5)));
    assertThat(read("text_columns = [\"cf:a\"], start_rowkey = b", fields))
        .containsExactly(values(1234, true, null));
  }

  @Test
  void aRowThatCannotBeReadIsOneDeadLetterAndThrottlingIsNone(@TempDir Path letters)
      throws Exception {
    service.createTable(table, "cf");
    put("bad", "cf:a", 1000, "x");
    put("bad", "cf:b", 2000, "y");
    put("good", "cf:a", 1000, "1");
    String block = Letters.options(letters) + "cell_encoding = text";
    try (SourceRun run = new SourceRun(source(block, "cf:a int", "cf:b string"), 1, null)) {
      service.inject(Faults.NONE.withThrottleRate(1));
      run.pollUntil(() -> run.metric("CloudSourceThrottles") > 0);
      service.inject(Faults.NONE);
      assertThat(run.toEnd()).extracting(row -> row.getField(0)).containsExactly(1);
      assertThat(run.metric("CloudSourceRequests"))
          .isGreaterThan(run.metric("CloudSourceThrottles"));
      assertThat(run.metric("CloudSourceThrottles")).isPositive();
    }
    assertThat(Letters.in(letters))
        .singleElement()
        .asString()
        .contains(
            "field cf:a",
            """
            {"rowkey":"YmFk","cells":[\
            {"family":"cf","qualifier":"YQ==","timestamp":1000,"value":"eA=="},\
            {"family":"cf","qualifier":"Yg==","timestamp":2000,"value":"eQ=="}]}\
            """);
  }
}
