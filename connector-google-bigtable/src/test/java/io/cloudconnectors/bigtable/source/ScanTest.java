package io.cloudconnectors.bigtable.source;

import static io.cloudconnectors.core.contract.Tables.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.bigtable.standin.Quirks;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScanTest extends BigtableTest {
  private static List<ByteString> keys(String... keys) {
    return Arrays.stream(keys).map(key -> ByteString.copyFrom(key, ISO_8859_1)).toList();
  }

  private void load(String... keys) {
    service.createTable(table, "cf");
    List.of(keys).forEach(key -> put(key, "cf:a", 1000, "v"));
  }

  /** Restores at another parallelism after every few polls. */
  private List<Object> readWithRestores(String block, String... fields) throws Exception {
    List<Object> rows = new ArrayList<>();
    SourceRun.State state = null;
    for (int restores = 0; ; restores++) {
      try (SourceRun run = new SourceRun(source(block, fields), 1 + restores % 3, state)) {
        int wanted = 1 << restores;
        run.pollUntil(() -> run.rows().size() >= wanted);
        run.rows().forEach(row -> rows.add(Values.comparable(row)));
        if (run.hasEnded()) {
          assertThat(restores).isPositive();
          return rows;
        }
        state = run.checkpoint();
      }
    }
  }

  @Test
  void binaryKeysAreEachReadOnceInParallelAndAcrossRestores() throws Exception {
    SeaTunnelRow[] rows =
        IntStream.range(0, 256)
            .mapToObj(i -> row(new byte[] {(byte) i}, i))
            .toArray(SeaTunnelRow[]::new);
    write("", upstream("id bytes", "n int"), rows);
    service.set(
        Quirks.NONE
            .withChunksPerResponse(2)
            .withTablets(keys("\0", "\0\0", "\u007f", "\u0080", "\u0080\0", "ÿ", "")));
    assertThat(readWithRestores("", "rowkey bytes", "cf:n int"))
        .containsExactlyInAnyOrder(Arrays.stream(rows).map(Values::comparable).toArray());
  }

  @Test
  void theRowLimitHoldsForEachTabletAcrossRestores() throws Exception {
    load("a1", "a2", "a3", "a4", "b1", "b2", "b3", "b4");
    service.set(Quirks.NONE.withChunksPerResponse(1).withTablets(keys("b")));
    assertThat(readWithRestores("scan_row_limit = 3", "rowkey string"))
        .containsExactlyInAnyOrder(
            Stream.of("a1", "a2", "a3", "b1", "b2", "b3").map(List::of).toArray());
  }

  @Test
  void theKeyRangeHoldsWithSamplesWithoutThemAndWhenSamplingFails() throws Exception {
    load("a", "b", "c", "d", "e");
    for (Quirks quirks :
        List.of(
            Quirks.NONE.withTablets(keys("a", "b", "c", "d", "e")),
            Quirks.NONE.withTablets(keys()),
            Quirks.NONE.withSamplingDenied(true))) {
      service.set(quirks);
      assertThat(read("start_rowkey = b, end_rowkey = d", "rowkey string"))
          .containsExactlyInAnyOrder(values("b"), values("c"));
    }
    assertThat(read("start_rowkey = b, end_rowkey = b", "rowkey string")).isEmpty();
  }

  @Test
  void binaryKeysTakeNumbersAsBounds() throws Exception {
    write("rowkey_encoding = binary", upstream("id bigint"), row(9L), row(10L), row(300L));
    assertThat(service.dump(table).get(0)).containsEntry("rowkey", "0x0000000000000009");
    assertThat(
            read("rowkey_encoding = BINARY, start_rowkey = 10, end_rowkey = 300", "rowkey bigint"))
        .containsExactly(values(10L));
  }

  @Test
  void keyFieldsGetTheWholeKeyOrWithADelimiterItsParts() throws Exception {
    load("acme#42");
    assertThat(read("rowkey_column = [text, raw]", "text string", "raw bytes"))
        .containsExactly(values("acme#42", "acme#42".getBytes(UTF_8)));
    assertThat(
            read(
                "rowkey_column = [tenant, id], rowkey_delimiter = \"#\"",
                "id int",
                "tenant string"))
        .containsExactly(values(42, "acme"));
  }

  @Test
  void theTimeWindowAppliesBeforeTheVersionLimit() throws Exception {
    service.createTable(table, "cf");
    for (long micros = 1000; micros <= 4000; micros += 1000) {
      put("k", "cf:a", micros, "v" + micros);
    }
    assertThat(read("max_versions = 3", "cf:a string")).containsExactly(values("v4000"));
    assertThat(read("end_timestamp = 3000", "cf:a string")).containsExactly(values("v2000"));
    assertThat(read("start_timestamp = 2001, end_timestamp = 3001", "cf:a string"))
        .containsExactly(values("v3000"));
    assertThat(read("start_timestamp = 2001, end_timestamp = 2999", "cf:a string")).isEmpty();
    assertThat(read("start_timestamp = 4001", "cf:a string")).isEmpty();
    assertThat(read("end_timestamp = 0", "cf:a string")).isEmpty();
  }

  @Test
  void aRowWithoutTheWantedColumnsIsEmittedIfItHasACellInTheWindow() throws Exception {
    service.createTable(table, "cf", "other");
    put("inside", "other:x", 2000, "v");
    put("outside", "cf:a", 1000, "v");
    assertThat(read("start_timestamp = 2000", "rowkey string", "cf:a string", "cf { b = int }"))
        .containsExactly(values("inside", null, null));
  }

  @Test
  void onlyTheWantedColumnsAreFetchedWhateverTheirNames() throws Exception {
    service.createTable(table, "c.f", "cxf");
    for (String column : List.of("c.f:a.*", "c.f:(漢|é)", "c.f:")) {
      put("k", column, 1000, column);
    }
    for (String column : List.of("c.f:ab", "cxf:a.*", "c.f:漢")) {
      put("k", column, 1000, "x".repeat(2000));
    }
    service.set(Quirks.NONE.withMaxRowBytes(1000));
    assertThat(read("", "c.f:a.* string", "c.f:(漢|é) string", "c.f: string"))
        .containsExactly(values("c.f:a.*", "c.f:(漢|é)", "c.f:"));
  }

  @Test
  void moreColumnsThanAFilterCanNameAreRead() throws Exception {
    load("k");
    String[] fields =
        IntStream.range(0, 300)
            .mapToObj(i -> "cf:" + (i == 0 ? "a" : "q".repeat(100) + i) + " string")
            .toArray(String[]::new);
    Object[] expected = new Object[fields.length];
    expected[0] = "v";
    assertThat(read("", fields)).containsExactly(values(expected));
  }

  @Test
  void anEmptyCellIsEmptyTextOrBytesAndOtherwiseNull() throws Exception {
    write(
        "null_mode = empty",
        upstream("id string", "a int", "b int", "c int"),
        row("k", null, null, null));
    assertThat(read("", "cf:a string", "cf:b bytes", "cf:c int", "cf { a = date }"))
        .containsExactly(values("", new byte[0], null, row((Object) null)));
  }

  @Test
  void aCellOfTheWrongWidthNamesFieldKeyAndCause() {
    load("the-key");
    assertThatThrownBy(() -> read("", "cf:a bigint"))
        .hasMessageContainingAll(table, "key the-key", "field cf:a", "BIGINT takes 8");
  }

  @Test
  void aRowOverTheLimitIsNamed() {
    load("small");
    put("the-giant", "cf:a", 1000, "x".repeat(2000));
    service.set(Quirks.NONE.withMaxRowBytes(1000));
    assertThatThrownBy(() -> read("", "cf:a string"))
        .hasMessageContainingAll("key the-giant", "256 MiB");
  }

  @Test
  void aReaderThatStallsPastTheIdleTimeoutGetsEachRowOnce() throws Exception {
    String payload = "x".repeat(100_000);
    service.createLedger(table);
    service.load(
        table, LongStream.range(0, 300).mapToObj(i -> new LedgerRow("k" + i, i, payload)).toList());
    service.set(Quirks.NONE.withTablets(keys()).withIdleTimeout(Duration.ofMillis(300)));
    try (SourceRun run =
        new SourceRun(source("", "cf:version bigint", "cf:payload bytes"), 1, null)) {
      run.pollUntil(() -> !run.rows().isEmpty());
      await().atMost(Duration.ofSeconds(60)).until(() -> service.idleStreams() > 0);
      assertThat(run.toEnd().stream().map(row -> row.getField(0)).toList())
          .hasSize(300)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void severalTablesAreReadInOneJob() throws Exception {
    load("first");
    String first = table;
    table = newName();
    load("second");
    assertThat(read("tables_configs = [{ table = " + first + " }, {}]", "rowkey string"))
        .containsExactlyInAnyOrder(values("first"), values("second"));
  }

  @Test
  void anAccountThatMayOnlyReadRunsAJobButMustGiveWholeMilliseconds() throws Exception {
    load("k");
    service.inject(Faults.NONE.withDescribeDenied(true));
    assertThat(read("start_timestamp = 1000", "cf:a string")).containsExactly(values("v"));
    assertThatThrownBy(() -> source("start_timestamp = 999", "cf:a string"))
        .hasMessageContaining("multiples of 1000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | name string | \"name\" is neither key nor column",
        "'' | nope:a string | lacks the column families [nope]",
        "rowkey_column = [id] | cf:a string | not in the schema",
        "start_rowkey = 9, end_rowkey = 10 | rowkey int | is after end_rowkey",
        "start_timestamp = 2, end_timestamp = 1 | rowkey int | is after end_timestamp",
        "rowkey_encoding = binary, start_rowkey = a | rowkey int | start_rowkey is no key"
      })
  void aWrongJobFailsAtStart(String options, String field, String message) {
    load();
    assertThatThrownBy(() -> source(options, field))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(message);
  }
}
