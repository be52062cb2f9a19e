package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.cloudconnectors.core.source.PipelineSourceFactory;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

/**
 * What every source of a sharded stream promises: nothing lost or repeated, and each key in order.
 */
public abstract class LineageContract<S extends StandIn> extends ServiceTest<S> {
  private static final int KEYS = 40;

  protected abstract PipelineSourceFactory factory();

  /** The options of a source that streams all of a ledger table's changes. */
  protected Map<String, Object> streamOptions(String table) {
    return service.sourceOptions(table);
  }

  /** Whether a batch job reads the stream up to where it stands. */
  protected boolean readsInBatches() {
    return true;
  }

  private SourceRun start(String table, JobMode mode, int parallelism, SourceRun.State state)
      throws Exception {
    return new SourceRun(
        SourceRun.build(factory(), streamOptions(table), mode), parallelism, state);
  }

  private void changeEveryKey(String table, int version) {
    service.load(
        table,
        IntStream.range(0, KEYS)
            .mapToObj(key -> new LedgerRow("key-" + key, version, "x"))
            .toList());
  }

  private static List<LedgerRow> changes(List<SeaTunnelRow> rows) {
    return rows.stream()
        .filter(row -> row.getRowKind() != RowKind.UPDATE_BEFORE)
        .map(Tables::ledgerRow)
        .toList();
  }

  private static void assertEachKeyInOrder(List<LedgerRow> read, int versions) {
    List<Long> expected = LongStream.range(0, versions).boxed().toList();
    Map<String, List<Long>> byKey =
        read.stream()
            .collect(
                Collectors.groupingBy(
                    LedgerRow::id, Collectors.mapping(LedgerRow::version, Collectors.toList())));
    assertThat(byKey)
        .hasSize(KEYS)
        .allSatisfy((key, seen) -> assertThat(seen).as(key).isEqualTo(expected));
  }

  @Test
  void reshardingAcrossRestoresKeepsEachKeysOrderAndLosesNothing() throws Exception {
    String table = newLedger();
    Random random = new Random(1);
    List<LedgerRow> kept = new ArrayList<>();
    SourceRun.State state = null;
    int versions = 0;
    for (int life = 0; life < 4; life++) {
      try (SourceRun run = start(table, JobMode.STREAMING, 1 + life % 3, state)) {
        service.inject(Faults.rough(life));
        for (int round = 0; round < 2; round++) {
          changeEveryKey(table, versions++);
          service.reshard(table, random.nextLong());
        }
        // Each life ends with parents unread, and with rows emitted past its last checkpoint.
        int target = KEYS * versions - KEYS / 2 - random.nextInt(KEYS);
        run.pollUntil(() -> kept.size() + changes(run.rows()).size() >= target);
        state = run.checkpoint();
        kept.addAll(changes(run.rows()));
        run.poll();
      }
    }
    changeEveryKey(table, versions++);
    int all = KEYS * versions;
    try (SourceRun run = start(table, JobMode.STREAMING, 2, state)) {
      run.pollUntil(() -> kept.size() + changes(run.rows()).size() >= all);
      kept.addAll(changes(run.rows()));
    }
    assertEachKeyInOrder(kept, versions);
  }

  @Test
  void aChildWaitsUntilItsParentsEndIsInACheckpoint() throws Exception {
    String table = newLedger();
    changeEveryKey(table, 0);
    service.reshard(table, 2);
    changeEveryKey(table, 1);
    try (SourceRun run = start(table, JobMode.STREAMING, 2, null)) {
      // Long enough for readers to ask for splits several times.
      Instant quietUntil = Instant.now().plusMillis(1_200);
      while (Instant.now().isBefore(quietUntil)) {
        run.poll();
      }
      assertThat(changes(run.rows())).hasSizeLessThan(2 * KEYS);

      run.pollUntil(() -> changes(run.rows()).size() >= 2 * KEYS);
      assertEachKeyInOrder(changes(run.rows()), 2);
    }
  }

  @Test
  void aBatchReadsAWholeLineageInOrderFromAnyCheckpoint() throws Exception {
    assumeTrue(readsInBatches());
    String table = newLedger();
    Random random = new Random(3);
    for (int version = 0; version < 6; version++) {
      changeEveryKey(table, version);
      service.reshard(table, random.nextLong());
    }
    List<LedgerRow> kept = new ArrayList<>();
    SourceRun.State state = null;
    for (int life = 0; kept.size() < 6 * KEYS; life++) {
      try (SourceRun run = start(table, JobMode.BATCH, 1 + life % 3, state)) {
        run.pollUntil(() -> run.rows().size() >= KEYS / 2);
        state = run.checkpoint();
        kept.addAll(changes(run.rows()));
        if (run.hasEnded()) {
          break;
        }
      }
    }
    assertEachKeyInOrder(kept, 6);
  }
}
