package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.nio.file.Files;
import java.nio.file.Path;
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
  protected static final int KEYS = 40;

  /** The table of every fixture, in which each key had these versions. */
  protected static final String FIXTURE_TABLE = "resharded";

  private static final List<Long> FIXTURE_VERSIONS = List.of(0L, 1L, 2L, 3L);

  private boolean fixtureTableFilled;

  protected abstract PipelineSourceFactory factory();

  /** The options of a source that streams all of a ledger table's changes. */
  protected Map<String, Object> streamOptions(String table) {
    return service.sourceOptions(table);
  }

  /** The name of the fixture that the source's first release took. */
  protected String firstCheckpoint() {
    return "format-1-reshard.txt";
  }

  /** Creates {@link #FIXTURE_TABLE}, whose shards must get the same names in every run. */
  protected void createFixtureTable() {
    service.createLedger(FIXTURE_TABLE);
  }

  protected SourceRun start(String table, JobMode mode, int parallelism, SourceRun.State state)
      throws Exception {
    return new SourceRun(
        SourceRun.build(factory(), streamOptions(table), mode), parallelism, state);
  }

  protected void changeEveryKey(String table, int version) {
    service.load(
        table,
        IntStream.range(0, KEYS)
            .mapToObj(key -> new LedgerRow("key-" + key, version, "x"))
            .toList());
  }

  protected List<LedgerRow> changes(List<SeaTunnelRow> rows) {
    return rows.stream()
        .filter(row -> row.getRowKind() != RowKind.UPDATE_BEFORE)
        .map(Tables::ledgerRow)
        .toList();
  }

  protected static void assertEachKeyInOrder(List<LedgerRow> read, int versions) {
    assertEachKeyHas(read, LongStream.range(0, versions).boxed().toList());
  }

  private static void assertEachKeyHas(List<LedgerRow> read, List<Long> expected) {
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
  protected void aChildWaitsUntilItsParentsEndIsInACheckpoint() throws Exception {
    String table = newLedger();
    changeEveryKey(table, 0);
    service.reshard(table, 2);
    changeEveryKey(table, 1);
    try (SourceRun run = start(table, JobMode.STREAMING, 2, null)) {
      // Long enough for readers to ask for splits several times.
      Instant quietUntil = Instant.now().plusMillis(2_500);
      while (Instant.now().isBefore(quietUntil)) {
        run.poll();
      }
      assertThat(changes(run.rows())).hasSizeLessThan(2 * KEYS);
      assertThat(run.metric("CloudSourceStreamLagMs"))
          .as("the lag of the child")
          .isGreaterThan(500);

      run.pollUntil(() -> changes(run.rows()).size() >= 2 * KEYS);
      assertEachKeyInOrder(changes(run.rows()), 2);
    }
  }

  @Test
  void theFirstReleasesCheckpointInMidReshardStillRestores() throws Exception {
    assertFixtureRestores(firstCheckpoint(), "", 2 * KEYS, FIXTURE_VERSIONS);
  }

  /**
   * Restores a fixture, or records one that is missing.
   *
   * @param recordAfter how many changes a recording emits before its checkpoint
   * @param versions what the whole job emits of each key
   */
  protected void assertFixtureRestores(
      String name, String options, int recordAfter, List<Long> versions) throws Exception {
    fillFixtureTable();
    PipelineSource source =
        SourceRun.build(
            factory(), Tables.with(streamOptions(FIXTURE_TABLE), options), JobMode.STREAMING);
    Path file = Path.of("src/test/resources/checkpoints", name);
    if (!Files.exists(file)) {
      try (SourceRun run = new SourceRun(source, 2, null)) {
        run.pollUntil(() -> changes(run.rows()).size() >= recordAfter);
        new StreamFixture(changes(run.rows()), run.checkpoint()).write(file);
      }
      throw new AssertionError("There was no fixture yet; commit " + file);
    }
    StreamFixture fixture = StreamFixture.read(file);
    List<LedgerRow> all = new ArrayList<>(fixture.emitted());
    int rest = KEYS * versions.size() - all.size();
    assertThat(rest).isPositive();
    try (SourceRun run = new SourceRun(source, 3, fixture.state())) {
      run.pollUntil(() -> changes(run.rows()).size() >= rest);
      all.addAll(changes(run.rows()));
    }
    assertEachKeyHas(all, versions);
  }

  private void fillFixtureTable() {
    if (!fixtureTableFilled) {
      fixtureTableFilled = true;
      createFixtureTable();
      Random random = new Random(4);
      for (long version : FIXTURE_VERSIONS) {
        changeEveryKey(FIXTURE_TABLE, (int) version);
        service.reshard(FIXTURE_TABLE, random.nextLong());
      }
    }
  }
}
