package io.cloudconnectors.bigtable.sink;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.apache.seatunnel.api.table.type.RowKind.DELETE;
import static org.apache.seatunnel.api.table.type.RowKind.UPDATE_AFTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.core.standin.Faults;
import java.time.LocalDateTime;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionsTest extends BigtableTest {
  private static final CatalogTable PLAIN = upstream("id string", "a string", "b string");
  private static final CatalogTable VERSIONED = upstream("id string", "at bigint", "a string");

  @Test
  void everyDistinctVersionIsStoredOnceThroughRetries() throws Exception {
    service.createTable(table, "cf");
    service.inject(Faults.NONE.withSeed(3).withDropRate(0.4));
    write(
        "version_column = at, batch_mutation_size = 10, late_write_ms = 50",
        VERSIONED,
        LongStream.range(0, 60)
            .mapToObj(i -> row("k", i * 1000, "v" + i))
            .toArray(SeaTunnelRow[]::new));
    assertThat(service.traffic().faulted()).isPositive();
    assertThat(versions())
        .containsExactlyInAnyOrderElementsOf(
            LongStream.range(0, 60).mapToObj(i -> "k cf:a@" + i * 1000 + "=v" + i).toList());
  }

  @Test
  void theLastOfAThousandQuickUpdatesWinsThroughRetries() throws Exception {
    service.createTable(table, "cf");
    service.inject(Faults.NONE.withSeed(3).withDropRate(0.3).withPartialRate(0.2));
    write(
        "batch_mutation_size = 200, late_write_ms = 50",
        PLAIN,
        IntStream.range(0, 1000)
            .mapToObj(i -> row("k", "v" + i, null))
            .toArray(SeaTunnelRow[]::new));
    assertThat(service.traffic().faulted()).isPositive();
    assertThat(cells()).containsExactly("k cf:a=v999");
  }

  @Test
  void aVersionIsCutToTheMillisecond() throws Exception {
    write(
        "version_column = at, version_unit = microseconds",
        VERSIONED,
        row("k", 1700000000123L, "v"));
    assertThat(versions()).containsExactly("k cf:a@1700000000000=v");
  }

  @Test
  void aTimestampVersionIsInTheZoneThatTheJobNames() throws Exception {
    CatalogTable upstream = upstream("id string", "at timestamp", "a string");
    LocalDateTime time = LocalDateTime.of(1970, 1, 1, 8, 0, 1, 2_999_999);
    write("version_column = at, time_zone = UTC", upstream, row("utc", time, "v"));
    write("version_column = at, time_zone = Asia/Shanghai", upstream, row("zoned", time, "v"));
    assertThat(versions()).containsExactly("utc cf:a@28801002000=v", "zoned cf:a@1002000=v");
  }

  @ParameterizedTest
  @CsvSource({"-1", "9223372036854775807", ","})
  void aVersionThatBigtableCannotHoldNamesRowAndCause(Long version) {
    assertThatThrownBy(() ->
            write(
                "version_column = at, version_unit = seconds",
                VERSIONED,
                row("the-key", version, "v")))
        .hasMessageContainingAll(table, "the-key", "field at", "version_column");
  }

  @Test
  void aDeleteLeavesOtherJobsColumnsAlone() throws Exception {
    write("", PLAIN, row("k", "1", "2"));
    put("k", "cf:a", 1000, "older");
    put("k", "cf:theirs", 1000, "kept");
    write("", PLAIN, row(DELETE, "k", null, null));
    assertThat(versions()).containsExactly("k cf:theirs@1000=kept");
  }

  @ParameterizedTest
  @CsvSource({
    "INSERT, '', k cf:a=1;k cf:b=new",
    "UPDATE_AFTER, '', k cf:b=new",
    "UPDATE_AFTER, null_mode = empty, k cf:a=;k cf:b=new",
    "UPDATE_AFTER, ignore_deletes = true, k cf:a=1;k cf:b=new"
  })
  void aNullClearsItsCellOnlyInAnUpdate(RowKind kind, String options, String cells)
      throws Exception {
    write(options, PLAIN, row("k", "1", "2"), row(kind, "k", null, "new"));
    assertThat(cells()).containsExactly(cells.split(";"));
  }

  @Test
  void anUpdateToAllNullsKeepsTheRow() throws Exception {
    write("", PLAIN, row("k", "1", "2"), row(UPDATE_AFTER, "k", null, null));
    assertThat(cells()).containsExactly("k cf:=");
  }

  @Test
  void deletingAndClearingReachOnlyUpToTheirVersion() throws Exception {
    write(
        "version_column = at",
        VERSIONED,
        row("d", 1000L, "1"),
        row("d", 2000L, "2"),
        row("d", 3000L, "3"),
        row(DELETE, "d", 2500L, null),
        row("u", 2000L, "2"),
        row("u", 3000L, "3"),
        row(UPDATE_AFTER, "u", 2000L, null));
    assertThat(versions()).containsExactly("d cf:a@3000=3", "u cf:@2000=", "u cf:a@3000=3");
  }
}
