package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every source promises of a bounded read. */
public abstract class SourceContract<S extends StandIn> extends ServiceTest<S> {
  private static final List<LedgerRow> ROWS = Tables.ledgerRows(1_500);

  private String fullTable;

  protected abstract PipelineSourceFactory factory();

  /** Options that make pages as small as they can be, so that a checkpoint can follow any row. */
  protected String smallestPages() {
    return "";
  }

  /** The name of the fixture that the source's first release took. */
  protected String firstCheckpoint() {
    return "1.0.0.txt";
  }

  protected Map<String, Object> options(String table, String more) {
    return Tables.with(service.sourceOptions(table), more);
  }

  protected SourceRun start(String table, String more, int parallelism, SourceRun.State state)
      throws Exception {
    return new SourceRun(
        SourceRun.build(factory(), options(table, more), JobMode.BATCH), parallelism, state);
  }

  private String fullTable() {
    if (fullTable == null) {
      fullTable = newLedger(ROWS);
    }
    return fullTable;
  }

  private static void assertEachOnce(List<SeaTunnelRow> read, List<LedgerRow> expected) {
    assertThat(
            read.stream()
                .map(Tables::ledgerRow)
                .sorted(Comparator.comparingLong(LedgerRow::version))
                .toList())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void splitsTogetherEqualTheTable(int parallelism) throws Exception {
    assertEachOnce(SourceRun.read(factory(), options(fullTable(), ""), parallelism), ROWS);
  }

  @Test
  void anEmptyTableEndsWithNoRows() throws Exception {
    assertThat(SourceRun.read(factory(), options(newLedger(), ""), 2)).isEmpty();
  }

  @Test
  void aMissingTableFailsWhenTheJobIsBuilt() {
    String table = newName();
    assertThatThrownBy(() -> SourceRun.build(factory(), options(table, ""), JobMode.BATCH))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(table);
  }

  @Test
  void faultsNeitherLoseNorRepeatARow() throws Exception {
    assertFaultsAreHarmless(fullTable(), "", ROWS);
  }

  @Test
  void aFailureBetweenPagesGoesOnFromTheLast() throws Exception {
    List<LedgerRow> rows = ROWS.subList(0, 16);
    assertFaultsAreHarmless(newLedger(rows), smallestPages(), rows);
  }

  private void assertFaultsAreHarmless(String table, String more, List<LedgerRow> expected)
      throws Exception {
    long faulted = 0;
    for (long seed = 1; faulted < 5; seed++) {

      PipelineSource source = SourceRun.build(factory(), options(table, more), JobMode.BATCH);
      service.inject(Faults.rough(seed).withDropRate(0.25).withThrottleRate(0.15));
      try (SourceRun run = new SourceRun(source, 2, null)) {
        assertEachOnce(run.toEnd(), expected);
      }
      faulted += service.traffic().faulted();
      service.inject(Faults.NONE);
    }
  }

  @Test
  void aRestoreAfterAnyRowYieldsExactlyTheRest() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(12);
    assertEveryCheckpointRestores(newLedger(rows), smallestPages(), rows);
  }

  @Test
  void aRestoreInTheMiddleOfAPageYieldsExactlyTheRest() throws Exception {
    assertEveryCheckpointRestores(fullTable(), "", ROWS);
  }

  /** Each restore is at another parallelism than the one before, from a source built anew. */
  protected void assertEveryCheckpointRestores(String table, String more, List<LedgerRow> expected)
      throws Exception {
    Map<Integer, SourceRun.State> checkpoints = new TreeMap<>();
    List<SeaTunnelRow> first;
    try (SourceRun run = start(table, more, 1, null)) {
      do {
        checkpoints.put(run.rows().size(), run.checkpoint());
        run.poll();
      } while (!run.hasEnded());
      first = run.rows();
    }
    assertThat(checkpoints).hasSizeGreaterThan(1);
    int restores = 0;
    for (Map.Entry<Integer, SourceRun.State> checkpoint : checkpoints.entrySet()) {
      try (SourceRun run = start(table, more, 1 + restores++ % 3, checkpoint.getValue())) {
        List<SeaTunnelRow> all = new ArrayList<>(first.subList(0, checkpoint.getKey()));
        all.addAll(run.toEnd());
        assertEachOnce(all, expected);
      }
    }
  }

  /**
   * The fixture is a checkpoint that a release took of this table, and the rows that it had still
   * to emit. It is never made anew: users hold such checkpoints.
   */
  @Test
  void aCheckpointOfTheFirstReleaseStillRestores() throws Exception {
    String table = "first_release";
    service.createLedger(table);
    service.load(table, ROWS);
    Path fixture = Path.of("src/test/resources/checkpoints", firstCheckpoint());
    if (!Files.exists(fixture)) {
      record(table, fixture);
      throw new AssertionError("A new source has no fixture yet; commit " + fixture);
    }
    // In Base64: a bit for each row that is left, the enumerator's state, and the splits.
    List<byte[]> lines =
        Files.readAllLines(fixture).stream().map(Base64.getDecoder()::decode).toList();
    List<LedgerRow> rest = BitSet.valueOf(lines.get(0)).stream().mapToObj(ROWS::get).toList();
    assertThat(rest).hasSizeBetween(1, ROWS.size() - 1);

    try (SourceRun run =
        start(table, "", 2, new SourceRun.State(lines.get(1), lines.subList(2, lines.size())))) {
      assertEachOnce(run.toEnd(), rest);
    }
  }

  private void record(String table, Path fixture) throws Exception {
    try (SourceRun run = start(table, "", 1, null)) {
      run.pollUntil(() -> run.rows().size() >= 200);
      SourceRun.State state = run.checkpoint();
      BitSet left = new BitSet();
      left.set(0, ROWS.size());
      run.rows().forEach(row -> left.clear((int) Tables.ledgerRow(row).version()));
      List<byte[]> all = new ArrayList<>(List.of(left.toByteArray(), state.enumerator()));
      all.addAll(state.splits());
      Files.createDirectories(fixture.getParent());
      Files.write(fixture, all.stream().map(Base64.getEncoder()::encodeToString).toList());
    }
  }

  @Test
  void aStalledServerFailsTheReadInTimeAndAgainOnClose() throws Exception {
    PipelineSource source =
        SourceRun.build(factory(), options(fullTable(), "read_timeout_ms = 700"), JobMode.BATCH);
    service.inject(Faults.NONE.withStalled(true));
    Instant start = Instant.now();
    SourceRun run = new SourceRun(source, 1, null);
    assertThatThrownBy(run::toEnd).hasMessageContainingAll(fullTable(), "read_timeout_ms");
    assertThatThrownBy(run::close).hasMessageContaining("read_timeout_ms");
    assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofSeconds(15));
  }

  @Test
  void aJobThatStartsDuringAnOutageWaitsForTheService() throws Exception {
    String table = fullTable();
    beginShortOutage();

    assertEachOnce(SourceRun.read(factory(), options(table, ""), 1), ROWS);
  }

  @Test
  void anOutageIsRiddenOut() throws Exception {
    PipelineSource source = SourceRun.build(factory(), options(fullTable(), ""), JobMode.BATCH);
    service.inject(Faults.NONE.withDown(true));
    try (SourceRun run = new SourceRun(source, 1, null)) {
      for (int polls = 0; polls < 4; polls++) {
        run.poll();
      }
      assertThat(run.rows()).isEmpty();
      service.inject(Faults.NONE);
      assertEachOnce(run.toEnd(), ROWS);
    }
  }

  @Test
  void columnsHaveTheLengthThatTheServicesValuesNeed() {
    PipelineSource source =
        SourceRun.build(factory(), service.sourceOptions(newLedger()), JobMode.BATCH);
    assertThat(
            source
                .getProducedCatalogTables()
                .getFirst()
                .getTableSchema()
                .getColumns()
                .get(2)
                .getColumnLength())
        .isGreaterThanOrEqualTo(4 << 20);
  }
}
