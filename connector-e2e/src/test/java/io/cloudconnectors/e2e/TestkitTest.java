package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.RecordedRow;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.util.List;
import org.apache.seatunnel.api.table.type.RowKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The harness alone, to tell its faults from a connector's. */
@Tag("all-engines")
class TestkitTest {
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "ZETA.*")
  void generatedRowsAreRecordedOnceEach(Engine engine) throws Exception {
    Rows rows = new Rows(Shape.EVERY_TYPE, 1000);
    Recording values = new Recording(Project.scratch("values"));
    Recording changes = new Recording(Project.scratch("changes"));
    Block changelog = Block.generator(new Rows(Shape.LEDGER, 30, 10)).with("changelog", true);
    Job job =
        new Job()
            .env("parallelism", 3)
            .flow(Block.generator(rows), Block.recorder(values))
            .flow(changelog.with("tables", List.of("a", "b")), Block.recorder(changes));

    Home.assemble(engine, List.of(Plugin.testkit())).run(job).orThrow();

    assertThat(values.rows().stream().map(RecordedRow::values))
        .containsExactlyInAnyOrderElementsOf(rows.recorded());
    assertThat(values.receipt().count()).isEqualTo(1000);
    assertThat(changes.rows())
        .filteredOn(row -> row.tableId().endsWith(".b"))
        .filteredOn(row -> row.values().contains("String:" + Rows.id(5)))
        .extracting(RecordedRow::kind)
        .containsExactly(
            RowKind.INSERT, RowKind.UPDATE_BEFORE, RowKind.UPDATE_AFTER, RowKind.DELETE);
  }
}
