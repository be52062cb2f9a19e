package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.sink.runtime.WriterState;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a store's sink promises about verify and repair, beyond the {@link DamageProperties}. */
public abstract class VerifyContract<S extends StandIn> extends SinkModeContract<S> {
  private static final String VERIFY = "sink_mode = verify, recheck_after_ms = 0\n";
  private static final String REPAIR = "sink_mode = repair, recheck_after_ms = 0\n";

  @Test
  void verifyChangesNothingEvenUnderDropDataAndSaysHowManyDiffer() {
    List<LedgerRow> rows = Tables.ledgerRows(400);
    List<LedgerRow> stored = new ArrayList<>(rows.subList(3, 398));
    stored.addAll(List.of(new LedgerRow("key-0", 0, "other"), new LedgerRow("extra", 0, "x")));
    String table = newLedger(stored);
    service.inject(Faults.rough(3));
    assertThatThrownBy(() ->
            run(
                table,
                VERIFY + "schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA",
                rows))
        .hasMessageContainingAll(
            table, "of 400 rows, 4 missing and 1 different; 1 only in the table", "report_path");
    assertThat(Log.of(() -> run(table, "sink_mode = dry_run, data_save_mode = DROP_DATA", rows)))
        .contains("would remove all");
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(stored);
    String missing = newName();
    assertThatThrownBy(() -> run(missing, VERIFY, rows)).hasMessageContaining("does not exist");
    assertThat(service.tables()).doesNotContain(missing);
  }

  @Test
  void rowsThatOnlyTheTableHasFailAVerifyJobUnlessItAllowsThem() {
    List<LedgerRow> rows = Tables.ledgerRows(5);
    String table = newLedger(rows);
    assertThatThrownBy(() -> run(table, VERIFY, rows.subList(0, 3)))
        .hasMessageContainingAll("2 only in the table", "on_extra_rows");
    assertThat(Log.of(() -> run(table, VERIFY + "on_extra_rows = report", rows.subList(0, 3))))
        .contains("Verified: of 3 rows", "2 only in the table");
    assertThat(Log.of(() -> run(table, VERIFY + "on_extra_rows = ignore", rows.subList(0, 3))))
        .contains("not looked for");
  }

  @Test
  void aRowThatArrivesDuringThePauseIsNoFindingAndHoldsNoOtherUp() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(3000);
    String table = newLedger();
    try (SinkRun run =
        new SinkRun(
            factory(),
            options(table, "sink_mode = verify, recheck_after_ms = 6000, flush_interval_ms = 0"),
            Tables.LEDGER)) {
      run.writeAll(rows);
      await().until(() -> service.traffic().calls() > 0);
      service.load(table, rows);
      run.checkpoint();
      assertThat(run.metric("CloudSinkRows")).isEqualTo(3000);
      assertThat(run.metric("CloudSinkRetries")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aChangelogIsJudgedByEachKeysLastRow(int pause) throws Exception {
    Random random = new Random(pause);
    Map<String, LedgerRow> last = new HashMap<>();
    List<SeaTunnelRow> changes = new ArrayList<>();
    for (int version = 0; version < 600; version++) {
      LedgerRow row = new LedgerRow("key-" + random.nextInt(50), random.nextInt(2), "x");
      boolean deletes = random.nextInt(4) == 0;
      changes.add(Tables.row(deletes ? RowKind.DELETE : RowKind.INSERT, row));
      last.compute(row.id(), (id, before) -> deletes ? null : row);
    }
    // Each key begins with its last row, so an earlier row's repair must not be left standing.
    String table = newLedger(List.copyOf(last.values()));
    String block = "flush_interval_ms = 0, max_buffered_bytes = 3000, recheck_after_ms = " + pause;
    assertThat(
            Log.of(() ->
                SinkRun.write(
                    factory(),
                    options(table, block + ", sink_mode = verify"),
                    Tables.LEDGER,
                    changes)))
        .contains("Verified: of 50 rows")
        .doesNotContain(" is different");
    SinkRun.write(
        factory(), options(table, block + ", sink_mode = repair"), Tables.LEDGER, changes);
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(last.values());
    changes.add(Tables.row(RowKind.DELETE, last.values().iterator().next()));
    assertThatThrownBy(
            () -> SinkRun.write(factory(), options(table, VERIFY), Tables.LEDGER, changes))
        .hasMessageContaining("0 missing and 1 different; 0 only");
  }

  @Test
  void versionsAndNotTheirOrderDecideWhichRowCounts() throws Exception {
    String versioned = "version_column = version, flush_interval_ms = 0\n";
    LedgerRow older = new LedgerRow("key", 1000, "older");
    LedgerRow newer = new LedgerRow("key", 2000, "newer");
    String table = newLedger();
    run(table, versioned, List.of(older));
    assertThatThrownBy(() -> run(table, versioned + VERIFY, List.of(newer, older)))
        .hasMessageContaining("1 different;");
    run(table, versioned + REPAIR, List.of(newer, older));
    run(table, versioned + VERIFY, List.of(newer, older));
    assertThat(Log.of(() -> run(table, versioned + REPAIR, List.of(older))))
        .contains("takes precedence", "Wrote 0 rows");
    assertThatThrownBy(() -> run(table, versioned + VERIFY, List.of(older)))
        .hasMessageContaining("1 different (1 where the stored one takes precedence");
  }

  @Test
  void aKeyThatReachesTwoTasksHidesNoExtraRow() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(2);
    var sink =
        SinkRun.build(
            factory(),
            options(newLedger(rows), VERIFY),
            Tables.LEDGER,
            new JobContext().setJobMode(JobMode.BATCH));
    List<SinkRun> tasks =
        List.of(new SinkRun(sink, 0, 2, List.of()), new SinkRun(sink, 1, 2, List.of()));
    for (SinkRun task : tasks) {
      task.write(rows.get(0));
      task.checkpoint();
    }
    tasks.get(0).close();
    assertThatThrownBy(tasks.get(1)::close).hasMessageContaining("cannot tell");
  }

  @Test
  void whatWasFoundBeforeARestartStillFailsTheJob() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(2);
    var sink =
        SinkRun.build(
            factory(),
            options(newLedger(rows.subList(1, 2)), VERIFY),
            Tables.LEDGER,
            new JobContext().setJobMode(JobMode.BATCH));
    SinkRun first = new SinkRun(sink, 0, 1, List.of());
    first.write(rows.get(0));
    List<WriterState> states =
        first.writer().snapshotState(1).stream().map(Tables::shipped).toList();
    first.writer().abortPrepare();
    SinkRun second = new SinkRun(sink, 0, 1, states);
    second.write(rows.get(1));
    second.checkpoint();
    assertThatThrownBy(second::close)
        .hasMessageContaining("of 2 rows, 1 missing and 0 different; 0 only");
  }

  @Test
  void lookUpsKeepToTheRateLimitAndTheMemoryBudget() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(40);
    String table = newLedger(rows);
    Instant start = Instant.now();
    run(table, VERIFY + "max_rows_per_second = 50", rows);
    assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(550));
    SinkRun run =
        new SinkRun(
            factory(),
            options(
                table, "sink_mode = verify, recheck_after_ms = 1000, max_buffered_bytes = 1000000"),
            Tables.LEDGER);
    start = Instant.now();
    run.writeAll(
        IntStream.range(0, 25)
            .mapToObj(i -> new LedgerRow("large-" + i, 1, "x".repeat(50_000)))
            .toList());
    assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofSeconds(1));
    run.writer().abortPrepare();
  }

  @Test
  void aCopyThatLacksItsBadRowsIsNotVerified(@TempDir Path letters) {
    List<LedgerRow> rows = Tables.ledgerRows(2);
    String table = newLedger(rows);
    List<LedgerRow> input = List.of(rows.get(0), rows.get(1), new LedgerRow("", 1, "x"));

    assertThatThrownBy(() ->
            run(
                table,
                VERIFY + "on_bad_row = dead_letter, dead_letter_path = \"" + letters + "\"",
                input))
        .hasMessageContaining("0 only in the table; 1 bad row");
  }

  @Test
  void aStreamingJobCannotVerify() {
    assertThatThrownBy(() -> new SinkJob(factory(), options(newLedger(), VERIFY), 1, List.of()))
        .hasMessageContaining("job.mode = BATCH");
  }
}
