package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every sink promises about dry runs, summaries and the replay of its dead letters. */
public abstract class SinkModeContract<S extends StandIn> extends ServiceTest<S> {
  protected abstract PipelineSinkFactory factory();

  protected abstract PipelineSourceFactory sourceFactory();

  /** What a dry run says of a new ledger table, and of its capacity. */
  protected abstract List<String> forecastOfNewLedger();

  protected Map<String, Object> options(String table, String block) {
    return Tables.with(service.sinkOptions(table), "late_write_ms = 0\n" + block);
  }

  protected void run(String table, String block, List<LedgerRow> rows) throws Exception {
    SinkRun.write(
        factory(),
        options(table, block),
        Tables.LEDGER,
        rows.stream().map(row -> Tables.row(RowKind.INSERT, row)).toList());
  }

  @Test
  void aDryRunCreatesNothingAndCountsEachKindOfBadRow(@TempDir Path directory) throws IOException {
    String table = newName();
    List<SeaTunnelRow> rows =
        new ArrayList<>(
            Tables.ledgerRows(30).stream().map(row -> Tables.row(RowKind.INSERT, row)).toList());
    rows.addAll(
        List.of(
            Tables.row("a", 1L, "\uD800"), Tables.row("b", 1L, "x\uD801"), Tables.row("c", 1L, 7)));
    String log =
        Log.of(() ->
            SinkRun.write(factory(), options(table, "sink_mode = Dry_Run"), Tables.LEDGER, rows));
    assertThat(log)
        .contains(
            table + ": a dry run encoded 30 rows",
            "3 bad rows;",
            "would create the table",
            "fail at its first bad row")
        .containsPattern("2 bad rows like this: .*key .?a.*payload.*surrogate")
        .containsPattern("1 bad row like this: .*key .?c.*Integer")
        .contains(forecastOfNewLedger());
    assertThat(
            Log.of(() ->
                SinkRun.write(
                    factory(),
                    options(table, Letters.options(directory) + "sink_mode = dry_run"),
                    Tables.LEDGER,
                    rows)))
        .contains("would become dead letters");
    assertThat(Letters.in(directory)).isEmpty();
    assertThat(service.tables()).doesNotContain(table);
    assertThat(service.traffic().calls()).isZero();
  }

  @Test
  void aDryRunDropsNothing() {
    List<LedgerRow> rows = Tables.ledgerRows(5);
    String table = newLedger(rows.subList(0, 2));
    assertThat(
            Log.of(() ->
                run(
                    table,
                    "sink_mode = dry_run, schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA",
                    rows)))
        .contains("would drop the table");
    assertThat(Log.of(() -> run(table, "sink_mode = dry_run, max_rows_per_second = 0.01", rows)))
        .contains("keep the table", "at least 8 min at max_rows_per_second");
    assertThatThrownBy(
            () -> run(table, "sink_mode = dry_run, data_save_mode = ERROR_WHEN_DATA_EXISTS", rows))
        .hasMessageContaining("has rows");
    assertThat(service.ledger(table)).containsExactlyInAnyOrderElementsOf(rows.subList(0, 2));
  }

  @Test
  void allTasksTogetherLogOneSummaryThatSaysWhereTheBadRowsAre(@TempDir Path directory) {
    String table = newLedger();
    String log =
        Log.of(() -> {
          var sink =
              SinkRun.build(
                  factory(),
                  options(table, Letters.options(directory)),
                  Tables.LEDGER,
                  new JobContext().setJobMode(JobMode.BATCH));
          try (SinkRun first = new SinkRun(sink, 0, 2, List.of());
              SinkRun second = new SinkRun(sink, 1, 2, List.of())) {
            first.writeAll(Tables.ledgerRows(7));
            second.writeAll(
                List.of(new LedgerRow("good", 1, "x"), new LedgerRow("bad", 1, "\uD800")));
            first.checkpoint();
            second.checkpoint();
          }
          SourceRun.read(sourceFactory(), service.sourceOptions(table), 3);
        });
    assertThat(log.lines().filter(line -> line.contains("Summary of")))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains(
                        "WARN",
                        table + ": wrote 8 rows",
                        "rows/s with 2 tasks",
                        "1 bad row, in " + directory,
                        "0 requests throttled"),
            line -> assertThat(line).contains(table + ": read 8 rows", "3 tasks", "0 bad rows"));
  }

  @Test
  void mendedDeadLettersAreReplayed(@TempDir Path directory) throws Exception {
    String table = newLedger();
    service.inject(Faults.NONE.withPoisonId("poison"));
    run(
        table,
        Letters.options(directory),
        List.of(new LedgerRow("half", Long.MAX_VALUE, "\uD800"), new LedgerRow("poison", 2, null)));
    service.inject(Faults.NONE);
    Path mended =
        Files.writeString(
            directory.resolve("mended.txt"),
            String.join("\r\n", Letters.in(directory)).replace("\\ud800", "whole"));
    PipelineSource replay =
        SourceRun.build(sourceFactory(), Map.of("replay_path", mended.toString()), JobMode.BATCH);
    try (SourceRun letters = new SourceRun(replay, 2, null)) {
      SinkRun.write(
          factory(),
          options(table, ""),
          replay.getProducedCatalogTables().get(0),
          letters.toEnd().subList(0, 1));
      assertThat(letters.rows().get(1).getFields()).containsExactly("poison", 2L, null);
    }
    assertThat(service.ledger(table))
        .containsExactly(new LedgerRow("half", Long.MAX_VALUE, "whole"));
  }

  @Test
  void aCheckpointOfOneModeIsNotRestoredInAnother() throws Exception {
    String table = newLedger();
    List<byte[]> checkpoint;
    try (SinkJob job =
        new SinkJob(factory(), options(table, "sink_mode = dry_run"), 1, List.of())) {
      checkpoint = job.checkpoint();
    }
    assertThatThrownBy(() -> new SinkJob(factory(), options(table, ""), 1, checkpoint))
        .hasMessageContaining("sink_mode = dry_run");
  }
}
