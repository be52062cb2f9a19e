package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Zeta queues 3,000 rows before a sink, however large they are and however slow it is. */
@ExtendWith(Lab.class)
class SlowSinkTest {
  /** The rows are larger than the heap. Bigtable's come many to a split. */
  @ParameterizedTest
  @Tag("all-engines")
  @CsvSource({
    "DYNAMODB, 300, 900, 20, 192",
    "DATAHUB, 1000, 300, 60, 192",
    "BIGTABLE, 1000, 400, 30, 256",
    "BIGTABLE, 10000, 60, 200, 512"
  })
  void largeRowsDoNotPileUpBeforeASlowSink(
      Service service, int kilobytes, int count, int pauseMillis, int heapMegabytes)
      throws Exception {
    String table = Lab.newLedger(service, "large", List.of());
    for (int row = 0; row < count; row++) {
      Lab.SERVICES
          .get(service)
          .load(table, List.of(new LedgerRow(Rows.id(row), 1, "x".repeat(kilobytes * 1000))));
    }
    Recording recording = Lab.newRecording();
    Job job =
        new Job()
            .env("job.retry.times", 0)
            .flow(
                Lab.source(service, table),
                Block.recorder(recording).with("keep_rows", false).with("pause_ms", pauseMillis));

    Lab.home(Engine.ZETA_2_3_8)
        .jvm(job)
        .flags(
            List.of(
                "-Xmx" + heapMegabytes + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1"))
        .run()
        .orThrow();

    assertThat(recording.receipt().count()).isEqualTo(count);
  }

  /** The rows would take a minute, and would all fit into the queues. */
  @ParameterizedTest
  @MethodSource(Lab.ENGINES)
  void checkpointsCompleteBehindOurSourceThoughTheTableTakesFewRows(Engine engine)
      throws Exception {
    Block source =
        Lab.source(Service.DATAHUB, Lab.newLedger(Service.DATAHUB, "plenty", Ledgers.of(3000)));
    Block sink = Lab.sink(Service.DYNAMODB, Lab.newLedger(Service.DYNAMODB, "small", List.of()));
    Lab.SERVICES.get(Service.DYNAMODB).inject(Faults.NONE.withEntriesPerSecond(50));
    Job job =
        new Job()
            .env("job.mode", "STREAMING")
            .env("checkpoint.interval", 1000)
            .env("checkpoint.timeout", 15_000)
            .env("job.retry.times", 0)
            .flow(source, sink);

    try (Running zeta = Lab.home(engine).start(job)) {
      Lab.eventually(
          zeta,
          () -> assertThat(zeta.log()).containsPattern("pending checkpoint\\(3/.*notify finished"));
      assertThat(Lab.SERVICES.get(Service.DYNAMODB).traffic().faulted()).isPositive();
    }
  }

  /** A BATCH job takes no checkpoint that would bring the failure to light. */
  @ParameterizedTest
  @Tag("all-engines")
  @MethodSource(Lab.ENGINES)
  @Timeout(90)
  void aSlowSinkThatFailsEndsTheJobThoughItsQueueIsNeverEmptied(Engine engine) throws Exception {
    Block source =
        Lab.source(Service.BIGTABLE, Lab.newLedger(Service.BIGTABLE, "plenty", Ledgers.of(3000)));
    Block sink =
        Lab.sink(Service.DYNAMODB, Lab.newLedger(Service.DYNAMODB, "small", List.of()))
            .with("max_in_flight_requests", 1);
    Lab.SERVICES.get(Service.DYNAMODB).inject(Faults.NONE.withStalled(true));

    Outcome outcome =
        Lab.home(engine)
            .run(
                new Job()
                    .env("job.retry.times", 0)
                    .flow(source, sink.with("write_timeout_ms", 3000)));

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.log()).contains("not stored within 3000 ms");
  }

  @Test
  @Tag("all-engines")
  void behindAnotherSourceTheLogSaysWhichTimeoutIsNeeded() throws Exception {
    Block sink =
        Lab.sink(Service.DYNAMODB, Lab.newLedger(Service.DYNAMODB, "small", List.of()))
            .with("max_rows_per_second", 25);
    try (Running zeta =
        Lab.home(Engine.ZETA_2_3_8)
            .start(new Job().flow(Block.generator(new Rows(Shape.LEDGER, 5000)), sink))) {
      Lab.eventually(
          zeta,
          () -> assertThat(zeta.log()).containsPattern("set checkpoint.timeout = \\d{6} or more"));
    }
  }
}
