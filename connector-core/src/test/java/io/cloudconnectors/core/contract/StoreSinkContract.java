package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a sink promises besides if its service keeps one row per key. */
public abstract class StoreSinkContract<S extends StandIn> extends SinkContract<S> {
  @Override
  protected final boolean isStore() {
    return true;
  }

  @ParameterizedTest
  @ValueSource(longs = {5, 6})
  void aChangelogIsMirroredUnderFaults(long seed) throws Exception {
    String table = newLedger();
    Random random = new Random(seed);
    Map<String, LedgerRow> mirror = new HashMap<>();
    try (SinkRun run = open(table, "flush_interval_ms = 1")) {
      service.inject(Faults.rough(seed));
      for (int version = 0; version < 1_000; version++) {
        LedgerRow old = mirror.remove("key-" + random.nextInt(40));
        boolean keepsKey = old != null && random.nextBoolean();
        LedgerRow next =
            new LedgerRow(keepsKey ? old.id() : "key-" + random.nextInt(40), version, "x");
        if (old != null && random.nextInt(3) == 0) {
          run.write(Tables.row(RowKind.DELETE, old));
          continue;
        }
        if (old != null) {
          run.write(Tables.row(RowKind.UPDATE_BEFORE, old));
        }
        run.write(Tables.row(old == null ? RowKind.INSERT : RowKind.UPDATE_AFTER, next));
        mirror.put(next.id(), next);
        Thread.sleep(version % 10 == 0 ? 2 : 0);
      }
      run.checkpoint();
    }
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(mirror.values());
  }

  @Test
  void anUpdateThatKeepsItsKeyNeverMakesTheRowVanish() throws Exception {
    LedgerRow before = new LedgerRow("key", 1, "before");
    LedgerRow after = new LedgerRow("key", 2, "after");
    String table = newLedger(List.of(before));
    try (SinkRun run = open(table, "flush_interval_ms = 0")) {
      run.write(Tables.row(RowKind.UPDATE_BEFORE, before));
      Thread.sleep(300);
      assertThat(service.ledger(table)).containsExactly(before);
      run.write(Tables.row(RowKind.UPDATE_AFTER, after));
    }
    assertThat(service.ledger(table)).containsExactly(after);
    assertThat(service.traffic().calls()).isOne();
  }

  @Test
  void anUpdateThatBecomesADeadLetterLeavesTheOldRow(@TempDir Path directory) throws Exception {
    LedgerRow before = new LedgerRow("key", 1, "before");
    String table = newLedger(List.of(before));
    try (SinkRun run = open(table, Letters.options(directory))) {
      run.write(Tables.row(RowKind.UPDATE_BEFORE, before));
      run.write(Tables.row(RowKind.UPDATE_AFTER, new LedgerRow("key", 2, "\uD800")));
      run.write(Tables.row(RowKind.UPDATE_BEFORE, before));
      run.write(Tables.row(RowKind.UPDATE_AFTER, new LedgerRow("", 3, "no key")));
      run.checkpoint();
    }
    assertThat(service.ledger(table)).containsExactly(before);
  }

  @Test
  void ignoreDeletesOnlyEverUpserts() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(3);
    String table = newLedger(rows.subList(0, 2));
    try (SinkRun run = open(table, "ignore_deletes = true")) {
      run.write(Tables.row(RowKind.DELETE, rows.get(0)));
      run.write(Tables.row(RowKind.UPDATE_BEFORE, rows.get(1)));
      run.write(Tables.row(RowKind.UPDATE_AFTER, rows.get(2)));
    }
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CREATE_SCHEMA_WHEN_NOT_EXIST", "RECREATE_SCHEMA"})
  void dropDataLeavesOnlyTheJobsRows(String schemaMode) throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(120);
    String table = newLedger(rows.subList(0, 110));
    write(
        table,
        "data_save_mode = DROP_DATA, schema_save_mode = " + schemaMode,
        rows.subList(110, 120));
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(rows.subList(110, 120));
  }

  @Test
  void anAccountThatMayOnlyWriteRunsAJob() throws Exception {
    String table = newLedger();
    service.inject(Faults.NONE.withDescribeDenied(true));
    write(table, "", Tables.ledgerRows(3));
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(Tables.ledgerRows(3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"CREATE_SCHEMA_WHEN_NOT_EXIST", "RECREATE_SCHEMA"})
  void aKeyThatIsOnlyAPartOfUpstreamsIsRefusedUnlessTheJobMeansIt(String schemaMode)
      throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(2);
    String table = newLedger(rows.subList(0, 1));
    CatalogTable upstream = Schemas.keyedBy(Tables.LEDGER, List.of("id", "version"));
    Map<String, Object> options =
        Tables.with(
            service.sinkOptions(table),
            "data_save_mode = DROP_DATA, schema_save_mode = " + schemaMode);
    List<SeaTunnelRow> input = List.of(Tables.row(RowKind.INSERT, rows.get(1)));

    assertThatThrownBy(() -> SinkRun.write(factory(), options, upstream, input))
        .hasMessageContainingAll(
            "[id] is only a part of upstream's key [id, version]", "allow_partial_key");
    assertThat(service.ledger(table)).containsExactly(rows.get(0));

    SinkRun.write(factory(), Tables.with(options, "allow_partial_key = true"), upstream, input);
    assertThat(service.ledger(table)).containsExactly(rows.get(1));
  }

  @Test
  void aMisspelledOptionIsRefusedWithTheRightName() {
    assertThatThrownBy(() -> open(newLedger(), "ignore_delete = true"))
        .hasMessageContaining("no option ignore_delete; write ignore_deletes");
  }
}
