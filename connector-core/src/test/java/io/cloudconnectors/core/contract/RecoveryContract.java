package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.core.value.TableHints;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.seatunnel.api.table.type.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every sink promises across outages, checkpoints and restores. */
public abstract class RecoveryContract<S extends StandIn> extends ServiceTest<S> {
  protected static final LedgerRow BEFORE = new LedgerRow("key", 1, "before");
  protected static final LedgerRow AFTER = new LedgerRow("key", 2, "after");
  private static final LedgerRow REKEYED = new LedgerRow("other key", 2, "after");

  protected abstract PipelineSinkFactory factory();

  /** Whether the service keeps only each key's newest row, and not a log of all. */
  protected abstract boolean isStore();

  protected SinkJob start(String table, int parallelism, List<byte[]> checkpoint) throws Exception {
    return new SinkJob(factory(), service.sinkOptions(table), parallelism, checkpoint);
  }

  private SinkRun batch(String table) throws Exception {
    return new SinkRun(factory(), service.sinkOptions(table), Tables.LEDGER);
  }

  /** Stops a job whose last task has seen only the first half of an update. */
  private List<byte[]> savepointBetweenHalves(String table, int parallelism) throws Exception {
    try (SinkJob job = start(table, parallelism, List.of())) {
      job.write(parallelism - 1, RowKind.UPDATE_BEFORE, BEFORE);
      job.checkpoint();
      return job.checkpoint();
    }
  }

  /**
   * A table that began with BEFORE has had that half written: a store deletes, and a log appends.
   */
  private void assertFirstHalfWritten(String table, LedgerRow... others) {
    List<LedgerRow> expected = new ArrayList<>(List.of(others));
    expected.addAll(isStore() ? List.of() : List.of(BEFORE, BEFORE));
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void neitherCheckpointsNorARestoreBetweenTheHalvesOfAnUpdateWriteTheFirst() throws Exception {
    String table = newLedger(List.of(BEFORE));
    List<byte[]> savepoint = savepointBetweenHalves(table, 2);

    try (SinkJob job = start(table, 2, savepoint)) {
      job.checkpoint();
      assertThat(service.ledger(table)).containsExactly(BEFORE);
      service.inject(Faults.NONE);
      job.write(1, RowKind.UPDATE_AFTER, AFTER);
      job.checkpoint();
    }

    assertThat(service.traffic().calls()).isOne();
    assertThat(service.ledger(table))
        .isEqualTo(isStore() ? List.of(AFTER) : List.of(BEFORE, BEFORE, AFTER));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 1", "1, 3"})
  void anUpdateThatChangesItsKeyIsCompletedAtAnyParallelism(int before, int after)
      throws Exception {
    String table = newLedger(List.of(BEFORE));

    try (SinkJob job = start(table, after, savepointBetweenHalves(table, before))) {
      job.write(after - 1, RowKind.UPDATE_AFTER, REKEYED);
      job.checkpoint();
    }

    assertFirstHalfWritten(table, REKEYED);
  }

  @Test
  void aFirstHalfNeverUndoesASecondThatGoesToAnotherTask() throws Exception {
    String table = newLedger(List.of(BEFORE));

    try (SinkJob job = start(table, 2, savepointBetweenHalves(table, 1))) {
      job.write(1, RowKind.UPDATE_AFTER, AFTER);
      job.checkpoint();
      job.write(0, RowKind.INSERT, REKEYED);
      job.checkpoint();
    }

    assertThat(service.ledger(table))
        .filteredOn(row -> row.id().equals(AFTER.id()))
        .endsWith(AFTER);
  }

  @Test
  void aFirstHalfThatEndsABatchJobIsWritten() throws Exception {
    String table = newLedger(List.of(BEFORE));

    try (SinkRun run = batch(table)) {
      run.write(Tables.row(RowKind.UPDATE_BEFORE, BEFORE));
      run.checkpoint();
    }

    assertFirstHalfWritten(table);
  }

  @Test
  void aFirstHalfThatArrivesJustBeforeOrAfterACancelIsNotWritten() throws Exception {
    String table = newLedger(List.of(BEFORE));
    SinkRun run = batch(table);

    run.checkpoint();
    run.write(Tables.row(RowKind.UPDATE_BEFORE, BEFORE));
    run.close();
    run.write(Tables.row(RowKind.UPDATE_BEFORE, BEFORE));

    assertThat(service.ledger(table)).containsExactly(BEFORE);
  }

  @Test
  void aJobThatStartsDuringAnOutageWaitsForTheService() throws Exception {
    String table = newName();
    beginShortOutage();

    SinkRun.write(
        factory(),
        service.sinkOptions(table),
        Tables.LEDGER,
        List.of(Tables.row(RowKind.INSERT, AFTER)));

    assertThat(service.dump(table)).hasSize(1);
  }

  /** Returns the run, with one row on its way to a service that answers only with server errors. */
  protected SinkRun meetServerErrors(String table, String options) throws Exception {
    SinkRun run =
        new SinkRun(factory(), Tables.with(service.sinkOptions(table), options), Tables.LEDGER);
    service.inject(Faults.NONE.withErrorRate(1));
    run.write(AFTER);
    return run;
  }

  protected void assertWaitsOut(int errors, String options) throws Exception {
    String table = newLedger();
    try (SinkRun run = meetServerErrors(table, options)) {
      await().atMost(Duration.ofSeconds(20)).until(() -> service.traffic().faulted() >= errors);
      service.inject(Faults.NONE);
      run.checkpoint();
    }
    assertThat(service.ledger(table)).containsExactly(AFTER);
  }

  /** The key may go to another task after the checkpoint, whose newer row the half would delete. */
  @Test
  void aFirstHalfFromOurOwnSourceDoesNotOutliveACheckpoint() throws Exception {
    String table = newLedger(List.of(BEFORE));
    try (SinkRun run =
        new SinkRun(
            factory(), service.sinkOptions(table), TableHints.asOurs(Tables.LEDGER, "a table"))) {
      run.write(Tables.row(RowKind.UPDATE_BEFORE, BEFORE));
      run.checkpoint();
      assertFirstHalfWritten(table);
    }
  }

  @Test
  void aFirstHalfIsNeitherWrittenNorSavedWhileTheEngineHoldsTheSecond() throws Exception {
    String table = newLedger(List.of(BEFORE));
    try (SinkRun run =
            new SinkRun(
                factory(),
                service.sinkOptions(table),
                TableHints.asOurs(Tables.LEDGER, "a table"));
        ExecutorService delivery = Executors.newSingleThreadExecutor()) {
      delivery.submit(() -> deliver(run, RowKind.UPDATE_BEFORE, BEFORE)).get();
      synchronized (run) {
        CountDownLatch dequeued = new CountDownLatch(1);
        delivery.submit(() -> {
          dequeued.countDown();
          return deliver(run, RowKind.UPDATE_AFTER, AFTER);
        });
        dequeued.await();
        assertThat(run.writer().snapshotState(1).getFirst().heldRow()).isNull();
        assertThat(service.ledger(table)).containsExactly(BEFORE);
      }
    }
    assertThat(service.ledger(table)).endsWith(AFTER);
  }

  /** Zeta's multi-table writer holds one lock for a delivery and for a checkpoint. */
  private static LedgerRow deliver(SinkRun run, RowKind kind, LedgerRow row) throws IOException {
    synchronized (run) {
      run.write(Tables.row(kind, row));
    }
    return row;
  }

  private Map<String, Object> withLateBound(String table, int millis) {
    return Tables.with(
        service.sinkOptions(table), "flush_interval_ms = 0, late_write_ms = " + millis);
  }

  private List<LedgerRow> rowsOfKey(String table) {
    return service.ledger(table).stream().filter(row -> row.id().equals(BEFORE.id())).toList();
  }

  /** Returns the key's rows after the first change has been applied once more, a second late. */
  private List<LedgerRow> afterALateWrite(RowKind first, RowKind second, int bound)
      throws Exception {
    String table = newLedger(List.of(BEFORE));
    long landed;
    try (SinkRun run = new SinkRun(factory(), withLateBound(table, bound), Tables.LEDGER)) {
      service.inject(Faults.NONE.withLateMillis(1000));
      run.write(Tables.row(first, BEFORE));
      run.checkpoint();
      landed = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(1400);
      run.write(Tables.row(second, AFTER));
      run.checkpoint();
    }
    TimeUnit.NANOSECONDS.sleep(landed - System.nanoTime());
    return rowsOfKey(table);
  }

  @ParameterizedTest
  @CsvSource({"INSERT, INSERT", "DELETE, INSERT", "INSERT, DELETE"})
  void aRequestThatLandsLateDoesNotDecideItsKey(RowKind first, RowKind second) throws Exception {
    List<LedgerRow> rows = afterALateWrite(first, second, 1500);
    if (isStore()) {
      assertThat(rows).isEqualTo(second == RowKind.DELETE ? List.of() : List.of(AFTER));
    } else {
      assertThat(rows).containsExactly(BEFORE, BEFORE, BEFORE, AFTER);
    }
  }

  @Test
  void aRequestThatLandsLaterThanTheBoundDoes() throws Exception {
    assertThat(afterALateWrite(RowKind.INSERT, RowKind.DELETE, 0)).endsWith(BEFORE);
  }

  @Test
  void otherKeysGoOnWhileOneWaitsOutAnUnansweredRequest() throws Exception {
    String table = newLedger();
    SinkRun run = new SinkRun(factory(), withLateBound(table, 600_000), Tables.LEDGER);
    service.inject(Faults.NONE.withLateMillis(1));
    run.write(BEFORE);
    run.checkpoint();
    run.write(Tables.row(RowKind.DELETE, AFTER));
    run.write(REKEYED);
    await().untilAsserted(() -> assertThat(service.ledger(table)).contains(REKEYED));
    assertThat(rowsOfKey(table)).endsWith(BEFORE);
    run.writer().abortPrepare();
  }

  @Test
  void aRestoredJobWaitsOutTheUnansweredRequestsOfItsCheckpoint() throws Exception {
    String table = newLedger();
    List<byte[]> savepoint;
    try (SinkJob job = new SinkJob(factory(), withLateBound(table, 2500), 1, List.of())) {
      service.inject(Faults.NONE.withLateMillis(2000));
      job.write(0, RowKind.INSERT, BEFORE);
      savepoint = job.checkpoint();
    }
    long landed = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(2200);
    try (SinkJob job = new SinkJob(factory(), withLateBound(table, 2500), 2, savepoint)) {
      job.write(1, RowKind.DELETE, AFTER);
      job.checkpoint();
    }
    TimeUnit.NANOSECONDS.sleep(landed - System.nanoTime());
    assertThat(rowsOfKey(table)).isEqualTo(isStore() ? List.of() : List.of(BEFORE, BEFORE, AFTER));
  }

  @Test
  void aKeyThatMovesToAnotherTaskAtACheckpointIsNotUndoneByTheFirstTasksRequest() throws Exception {
    String table = newLedger();
    long landed;
    try (SinkJob job = new SinkJob(factory(), withLateBound(table, 1500), 2, List.of())) {
      service.inject(Faults.NONE.withLateMillis(1000));
      landed = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(1500);
      job.write(0, RowKind.INSERT, BEFORE);
      job.checkpoint();
      job.write(1, RowKind.DELETE, AFTER);
      job.checkpoint();
    }
    TimeUnit.NANOSECONDS.sleep(landed - System.nanoTime());
    assertThat(rowsOfKey(table)).isEqualTo(isStore() ? List.of() : List.of(BEFORE, BEFORE, AFTER));
  }
}
