package io.cloudconnectors.core.source.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.core.source.reader.ReadPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What core does for a source, with a table that has no service behind it. */
class PipelineSourceTest {
  /**
   * Each split has one row, which is its name. The splits a and b then merge into c, and c goes on
   * as d; no listing has those two. Each listing has one more split, which is named by the table's
   * state.
   */
  private record Chained(String plan) implements SourceTable, SourceSession {
    private static Split split(String name, String... parents) {
      return Split.of(name, new byte[0]).withParents(List.of(parents));
    }

    @Override
    public String name() {
      return "chained";
    }

    @Override
    public ValueLimits limits() {
      return new ValueLimits(1000, ValueLimits.NANOSECONDS);
    }

    @Override
    public CatalogTable produced() {
      return Tables.LEDGER;
    }

    @Override
    public boolean isBounded() {
      return false;
    }

    @Override
    public List<Split> splits(int parallelism) {
      return List.of(split("a"), split("b"));
    }

    @Override
    public byte[] state() {
      return plan.getBytes(UTF_8);
    }

    @Override
    public SourceSession open() {
      return this;
    }

    @Override
    public List<Split> discover(byte[] state, Set<String> known) {
      return known.contains("d") ? List.of(split(new String(state, UTF_8), "d")) : List.of();
    }

    @Override
    public Cursor cursor(Split split) {
      return batch -> {
        batch.add(Tables.row(RowKind.INSERT, split.name(), 1L, ""), 1);
        return batch.endWith(
            switch (split.name()) {
              case "a", "b" -> List.of(split("c", "a", "b"));
              case "c" -> List.of(split("d", "c"));
              default -> List.of();
            });
      };
    }

    @Override
    public void close() {}
  }

  private static PipelineSource source(String plan) {
    return new PipelineSource(
        new ReadPlan(
            "test",
            Map.of("t", new Chained(plan)),
            Map.of(),
            RetryPolicy.within(1_000, "read_timeout_ms"),
            BadRowPolicy.FAIL));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void successorsAreReadOnceAndTheFirstPlansStateOutlivesARestore(int rowsBeforeRestore)
      throws Exception {
    List<SeaTunnelRow> rows = new ArrayList<>();
    SourceRun.State state;
    try (SourceRun run = new SourceRun(source("first plan"), 2, null)) {
      run.pollUntil(() -> run.rows().size() >= rowsBeforeRestore);
      state = run.checkpoint();
      rows.addAll(run.rows());
    }

    try (SourceRun run = new SourceRun(source("second plan"), 3, state)) {
      run.pollUntil(() -> rows.size() + run.rows().size() >= 5);
      rows.addAll(run.rows());
    }

    assertThat(rows)
        .extracting(row -> row.getField(0))
        .hasSize(5)
        .contains("a", "b")
        .endsWith("c", "d", "first plan");
  }
}
