package io.cloudconnectors.bigtable.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.value.TableHints;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;

/** Rows whose key or version could mean more than one thing. */
class AmbiguousRowsTest extends BigtableTest {
  private static final String KEY = "rowkey_column = [a, b], rowkey_delimiter = \"#\"\n";

  @Test
  void aNullKeyPartIsABadRowUnlessTheJobTakesNullsForEmpty() throws Exception {
    CatalogTable upstream = upstream("a string", "b string", "x string");
    assertThatThrownBy(() -> write(KEY, upstream, Tables.row("x", null, "1")))
        .hasMessageContainingAll("field b", "null_mode = empty");

    write(KEY + "null_mode = empty", upstream, Tables.row("x", null, "1"));
    assertThat(cells()).containsExactly("x# cf:x=1");
  }

  @Test
  void aKeyAndAVersionTogetherMayBeUpstreamsKey() throws Exception {
    write(
        "version_column = v",
        Schemas.keyedBy(upstream("id string", "v bigint", "x string"), List.of("id", "v")),
        Tables.row("a", 1000L, "1"),
        Tables.row("a", 2000L, "2"));
    assertThat(versions()).hasSize(2);
  }

  @Test
  void aVersionThatIsNoPartOfUpstreamsKeyDoesNotCompleteARowKey() {
    CatalogTable upstream =
        Schemas.keyedBy(upstream("id string", "site string", "v bigint"), List.of("id", "site"));
    assertThatThrownBy(() -> write("version_column = v", upstream))
        .hasMessageContaining("allow_partial_key");
  }

  /** The tests run in a zone that is not UTC. */
  @Test
  void aTimestampVersionFromAnotherConnectorNeedsAZone() throws Exception {
    CatalogTable upstream = upstream("id string", "v timestamp", "x string");
    SeaTunnelRow row = Tables.row("a", LocalDateTime.of(1970, 1, 1, 0, 0, 1), "1");
    assertThatThrownBy(() -> write("version_column = v", upstream, row))
        .hasMessageContaining("set time_zone");

    write("version_column = v", TableHints.asOurs(upstream, "a table"), row);
    assertThat(versions()).containsExactly("a cf:x@1000000=1");
  }

  @Test
  void aNewerPutNeedNotWaitForALateDeleteWhichSparesIt() throws Exception {
    service.createLedger(table);
    try (SinkRun run =
        new SinkRun(
            new BigtableSinkFactory(),
            Tables.with(service.sinkOptions(table), "late_write_ms = 3600000"),
            Tables.LEDGER)) {
      service.inject(Faults.NONE.withLateMillis(1000));
      run.write(Tables.row(RowKind.DELETE, new LedgerRow("a", 1, "old")));
      run.checkpoint();
      run.write(new LedgerRow("a", 2, "new"));
    }
    Thread.sleep(1500);
    assertThat(service.ledger(table)).containsExactly(new LedgerRow("a", 2, "new"));
  }
}
