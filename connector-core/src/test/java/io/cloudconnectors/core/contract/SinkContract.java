package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every sink promises. A connector inherits this, or {@link StoreSinkContract}. */
public abstract class SinkContract<S extends StandIn> extends ServiceTest<S> {
  /** One of the service's limits, and how to make a row that is so large by its measure. */
  public record Limit(String name, int most, IntFunction<LedgerRow> rowOfSize) {}

  protected abstract PipelineSinkFactory factory();

  protected abstract List<Limit> limits();

  /** The most small rows that go into one request under default options. */
  protected abstract int rowsPerRequest();

  /** Whether the service keeps only each key's newest row, and not a log of all. */
  protected boolean isStore() {
    return false;
  }

  protected SinkRun open(String table, String options) throws Exception {
    return new SinkRun(
        factory(),
        Tables.with(service.sinkOptions(table), "late_write_ms = 50\n" + options),
        Tables.LEDGER);
  }

  protected void write(String table, String options, List<LedgerRow> rows) throws Exception {
    try (SinkRun run = open(table, options)) {
      run.writeAll(rows);
      run.checkpoint();
    }
  }

  /** A log may repeat a record after a lost reply. */
  protected Set<LedgerRow> stored(String table) {
    return new HashSet<>(service.ledger(table));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void hotKeysEndAtTheirNewestValueUnderFaults(long seed) throws Exception {
    String table = newLedger();
    Random random = new Random(seed);
    List<LedgerRow> written = new ArrayList<>();
    try (SinkRun run = open(table, "flush_interval_ms = 1")) {
      service.inject(Faults.rough(seed));
      for (int version = 0; version < 1_500 || service.traffic().faulted() < 5; version++) {
        written.add(
            new LedgerRow("key-" + random.nextInt(random.nextBoolean() ? 4 : 200), version, "x"));
        run.write(written.get(version));
        if (version % 20 == 0) {
          Thread.sleep(2);
        }
      }
      run.checkpoint();

      List<LedgerRow> ledger = service.ledger(table);
      assertThat(lastOfEachKey(ledger)).isEqualTo(lastOfEachKey(written));
      if (!isStore()) {
        assertThat(new HashSet<>(ledger)).isEqualTo(new HashSet<>(written));
      }
    }
  }

  private static Map<String, LedgerRow> lastOfEachKey(List<LedgerRow> rows) {
    return rows.stream()
        .collect(Collectors.toMap(LedgerRow::id, row -> row, (older, newer) -> newer));
  }

  @Test
  void everyRowBeforeACheckpointIsStoredUnderFaults() throws Exception {
    String table = newLedger();
    List<LedgerRow> rows = Tables.ledgerRows(1_200);
    try (SinkRun run = open(table, "flush_interval_ms = 60000")) {
      service.inject(Faults.rough(4));
      for (int written = 1; written <= rows.size(); written++) {
        run.write(rows.get(written - 1));
        if (written % 400 == 0) {
          run.checkpoint();
          assertThat(stored(table)).isEqualTo(new HashSet<>(rows.subList(0, written)));
        }
      }
    }
  }

  @Test
  void aRowAtEachLimitIsStoredAndOnePastItFails() throws Exception {
    assertThat(limits()).isNotEmpty();
    for (Limit limit : limits()) {
      String table = newLedger();
      List<LedgerRow> fitting =
          List.of(limit.rowOfSize().apply(limit.most() - 1), limit.rowOfSize().apply(limit.most()));
      write(table, "", fitting);
      assertThatThrownBy(
              () -> write(table, "", List.of(limit.rowOfSize().apply(limit.most() + 1))),
              limit.name())
          .isInstanceOfSatisfying(
              ConnectorException.class,
              e -> assertThat(e.code()).isEqualTo(ConnectorException.Code.BAD_ROW))
          .hasMessageContaining(table)
          .message()
          .hasSizeLessThan(1_000);
      assertThat(lastOfEachKey(service.ledger(table)).equals(lastOfEachKey(fitting)))
          .as(limit.name())
          .isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1})
  void aRequestsWorthOfRowsIsStored(int beyond) throws Exception {
    String table = newLedger();
    List<LedgerRow> rows = Tables.ledgerRows(rowsPerRequest() + beyond);
    write(table, "", rows);
    assertThat(service.ledger(table)).hasSameSizeAs(rows);
    assertThat(stored(table)).isEqualTo(new HashSet<>(rows));
  }

  @Test
  void aLoneRowLeavesWithoutACheckpoint() throws Exception {
    String table = newLedger();
    LedgerRow row = new LedgerRow("lone", 1, "x");
    try (SinkRun run = open(table, "")) {
      run.write(row);
      await()
          .atMost(Duration.ofSeconds(10))
          .untilAsserted(() -> assertThat(service.ledger(table)).containsExactly(row));
    }
  }

  @Test
  void aStalledServerMeansBoundedMemoryAndATimelyFailure() throws Exception {
    SinkRun run = open(newLedger(), "write_timeout_ms = 1000, max_buffered_bytes = 1000000");
    service.inject(Faults.NONE.withStalled(true));
    String payload = "x".repeat(50_000);
    AtomicInteger accepted = new AtomicInteger();
    Instant start = Instant.now();

    assertThatThrownBy(
            () -> {
              while (accepted.get() < 10_000) {
                run.write(new LedgerRow("key-" + accepted, 1, payload));
                accepted.incrementAndGet();
              }
            })
        .hasMessageContaining("write_timeout_ms");
    assertThatThrownBy(run::close).hasMessageContaining("write_timeout_ms");

    assertThat(accepted.get()).isBetween(1, 20);
    assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofSeconds(15));
  }

  @Test
  void aLastRowThatTheServiceRejectsFailsEveryLaterCall() throws Exception {
    String table = newLedger();
    SinkRun run = open(table, "flush_interval_ms = 60000");
    service.inject(Faults.NONE.withPoisonId("poison"));
    run.writeAll(Tables.ledgerRows(9));
    run.write(new LedgerRow("poison", 1, "x"));

    assertThatThrownBy(run::checkpoint)
        .isInstanceOf(ConnectorException.class)
        .hasMessageContainingAll(table, "poison");
    assertThatThrownBy(() -> run.write(new LedgerRow("later", 1, "x")))
        .hasMessageContaining("poison");
    assertThatThrownBy(run::checkpoint).hasMessageContaining("poison");
    assertThatThrownBy(run::close).hasMessageContaining("poison");
  }

  @Test
  void aLastRowThatCannotBeEncodedFailsTheCheckpointEvenIfTheEngineSwallowsIt() throws Exception {
    SinkRun run = open(newLedger(), "");
    assertThatThrownBy(() -> run.write(new LedgerRow("half", 1, "\uD800")))
        .hasMessageContainingAll("payload", "surrogate");
    assertThatThrownBy(run::checkpoint).hasMessageContaining("surrogate");
    assertThatThrownBy(run::close).hasMessageContaining("surrogate");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void aRowOfAnotherWidthFailsTheJobAndIsNoDeadLetter(int width, @TempDir Path directory)
      throws Exception {
    String table = newLedger();
    SinkRun run = open(table, Letters.options(directory));
    Object[] fields = Arrays.copyOf(new Object[] {"key", 1L, "new column", "payload"}, width);

    assertThatThrownBy(() -> run.write(new SeaTunnelRow(fields)))
        .hasMessageContainingAll(table, "schema", width + " fields in place of 3");

    assertThatThrownBy(run::close).hasMessageContaining("schema");
    assertThat(service.ledger(table)).isEmpty();
    assertThat(Letters.in(directory)).isEmpty();
  }

  @Test
  void deadLettersHoldTheBadRowsWholeAndCostNoGoodOne(@TempDir Path directory) throws Exception {
    String table = newLedger();
    List<LedgerRow> good = Tables.ledgerRows(20);
    try (SinkRun run = open(table, Letters.options(directory))) {
      service.inject(Faults.NONE.withPoisonId("poison").withErrorRate(0.1).withSeed(3));
      run.write(new LedgerRow("half", 1, "漢\uD800"));
      for (LedgerRow row : good) {
        run.write(row);
        if (row.version() == 7) {
          run.write(new LedgerRow("poison", 2, "x"));
        }
      }
      run.checkpoint();

      assertThat(stored(table)).isEqualTo(new HashSet<>(good));
      assertThat(Letters.in(directory))
          .satisfiesExactly(
              letter ->
                  assertThat(letter)
                      .contains(
                          "surrogate",
                          "\"row\":{\"id\":\"half\",\"version\":1,\"payload\":\"漢\\ud800\"}"),
              letter ->
                  assertThat(letter)
                      .contains(
                          "rejected",
                          "\"kind\":\"INSERT\",\"row\":{\"id\":\"poison\",\"version\":2,"));
      assertThat(run.metric("CloudSinkBadRows")).isEqualTo(2);
      assertThat(run.metric("CloudSinkRows")).isEqualTo(20);
      assertThat(run.metric("CloudSinkRequests")).isEqualTo(service.traffic().calls());
    }
  }

  @Test
  void oneBadRowTooManyOrAnOutageStillFailsTheJob(@TempDir Path directory) throws Exception {
    String table = newLedger();
    List<LedgerRow> bad = Collections.nCopies(2, new LedgerRow("half", 1, "\uD800"));
    assertThatThrownBy(() -> write(table, Letters.options(directory) + "max_bad_rows = 1", bad))
        .hasMessageContaining("max_bad_rows");

    SinkRun run = open(table, Letters.options(directory) + "write_timeout_ms = 300");
    service.inject(Faults.NONE.withErrorRate(1));
    run.write(new LedgerRow("good", 1, "x"));
    assertThatThrownBy(run::close).isInstanceOf(ConnectorException.class);
    assertThat(Letters.in(directory)).hasSize(1);
  }

  @Test
  void maxRowsPerSecondSpreadsTheRowsOut() throws Exception {
    String table = newLedger();
    try (SinkRun run = open(table, "max_rows_per_second = 50")) {
      Instant start = Instant.now();
      run.writeAll(Tables.ledgerRows(40));
      run.checkpoint();
      assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(550));
    }
    assertThat(stored(table)).hasSize(40);
  }

  @Test
  void aServiceThatAlwaysFailsFailsTheJob() throws Exception {
    String table = newLedger();
    SinkRun run = open(table, "write_timeout_ms = 1000");
    service.inject(Faults.NONE.withErrorRate(1));
    run.write(new LedgerRow("key", 1, "x"));
    assertThatThrownBy(run::checkpoint)
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(table);
    assertThatThrownBy(run::close).isInstanceOf(ConnectorException.class);
  }

  @Test
  void anOutageAndThrottlingAreRiddenOut() throws Exception {
    String table = newLedger();
    List<LedgerRow> rows = Tables.ledgerRows(20);
    try (SinkRun run = open(table, "flush_interval_ms = 1")) {
      service.inject(Faults.NONE.withDown(true));
      run.writeAll(rows);
      Thread.sleep(300);
      service.inject(Faults.NONE.withThrottleRate(1));
      await().atMost(Duration.ofSeconds(60)).until(() -> service.traffic().faulted() > 0);
      service.inject(Faults.NONE);
      run.checkpoint();
      assertThat(stored(table)).isEqualTo(new HashSet<>(rows));
    }
  }

  @Test
  void aRowDeliveredAfterPrepareCommitOrCloseIsStored() throws Exception {
    String table = newLedger();
    List<LedgerRow> rows = Tables.ledgerRows(2);
    SinkRun run = open(table, "flush_interval_ms = 60000");
    run.checkpoint();
    run.write(rows.get(0));
    run.writer().snapshotState(1);
    assertThat(stored(table)).containsExactly(rows.get(0));

    run.close();
    Thread.currentThread().interrupt();
    try {
      run.write(rows.get(1));
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    run.close();
    assertThat(stored(table)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void tablesOfOneTaskShareItsRequestsAndThreads() throws Exception {
    List<String> tables = Stream.generate(this::newLedger).limit(8).toList();
    List<SinkRun> runs = new ArrayList<>();
    for (String table : tables) {
      runs.add(open(table, "max_in_flight_requests = 2"));
    }
    SinkRun.share(runs);
    service.inject(Faults.NONE.withMaxDelayMillis(20));
    List<LedgerRow> rows = Tables.ledgerRows(30);
    for (LedgerRow row : rows) {
      for (SinkRun run : runs) {
        run.write(row);
      }
    }
    runs.get(0).checkpoint();

    assertThat(connectorThreads())
        .filteredOn(name -> name.contains("write"))
        .hasSizeLessThan(tables.size());
    assertThat(service.traffic().connections()).isLessThan(tables.size());
    for (int i = 0; i < runs.size(); i++) {
      assertThat(stored(tables.get(i))).isEqualTo(new HashSet<>(rows));
      runs.get(i).close();
    }
  }

  @Test
  void aMissingTableIsCreatedOrRefusedAsTheModeSays() throws Exception {
    String table = newName();
    assertThatThrownBy(() -> open(table, "schema_save_mode = error_when_schema_not_exist"))
        .hasMessageContainingAll(table, "does not exist");
    assertThatThrownBy(() -> open(table, "schema_save_mode = IGNORE")).hasMessageContaining(table);
    assertThat(service.tables()).doesNotContain(table);

    write(table, "", Tables.ledgerRows(3));
    assertThat(service.dump(table)).hasSize(3);
  }

  @Test
  void recreateSchemaAloneKeepsTheRows() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(4);
    String table = newLedger(rows.subList(0, 2));
    write(table, "schema_save_mode = RECREATE_SCHEMA", rows.subList(2, 4));
    assertThat(stored(table)).isEqualTo(new HashSet<>(rows));
  }

  @Test
  void errorWhenDataExistsRefusesOnlyATableWithRows() throws Exception {
    String table = newLedger();
    write(table, "data_save_mode = ERROR_WHEN_DATA_EXISTS", Tables.ledgerRows(1));
    assertThatThrownBy(() -> open(table, "data_save_mode = ERROR_WHEN_DATA_EXISTS"))
        .hasMessageContainingAll(table, "has rows");
  }
}
