package io.cloudconnectors.bigtable;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.RowMutation;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.bigtable.standin.Quirks;
import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.Faults;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellModeTest extends BigtableTest {
  private static final String MODE = "cell_mode = true\n";
  private static final CatalogTable CELLS =
      upstream(
          "id string", "family string", "qualifier string", "timestamp bigint", "value string");

  private PipelineSource cellSource(String block) {
    return SourceRun.build(new BigtableSourceFactory(), options(MODE + block), JobMode.BATCH);
  }

  @Test
  void aCopyThroughRestoresInsideWideRowsAndCutStreamsHasEveryVersionOnce() throws Exception {
    service.createTable(table, "a", "b");
    for (int key = 0; key < 3; key++) {
      RowMutation wide = RowMutation.create(TableId.of(table), binary(key * 127));
      for (int i = 0; i < 240; i++) {
        wide.setCell(i % 2 == 0 ? "a" : "b", binary(i / 6 * 6), i % 6 * 1000L, binary(i));
      }
      service.data().mutateRow(wide);
    }
    List<Row> original = service.rows(table);
    service.set(Quirks.NONE.withChunksPerResponse(7).withTablets(List.of()));
    service.inject(Faults.NONE.withSeed(1).withDropRate(0.3));
    List<SeaTunnelRow> cells = new ArrayList<>();
    int restores = 0;
    SourceRun.State state = null;
    for (boolean ended = false; !ended; restores++) {
      try (SourceRun run = new SourceRun(cellSource(""), 1, state)) {
        run.pollUntil(() -> run.rows().size() >= 50);
        cells.addAll(run.rows());
        ended = run.hasEnded() || cells.size() > 720;
        state = ended ? null : run.checkpoint();
      }
    }
    assertThat(restores).isGreaterThan(1);
    assertThat(cells).hasSize(720);

    service.inject(Faults.NONE);
    CatalogTable produced = cellSource("").getProducedCatalogTables().get(0);
    table = newName();
    SinkRun.write(new BigtableSinkFactory(), options(MODE), produced, cells);
    assertThat(service.rows(table)).isEqualTo(original);
  }

  private static ByteString binary(int number) {
    return number == 6 ? ByteString.EMPTY : ByteString.copyFrom(new byte[] {(byte) number, -1});
  }

  @ParameterizedTest
  @CsvSource({
    "'', 3000 2000 1000",
    "max_versions = 2, 3000 2000",
    "end_timestamp = 2001, 2000 1000"
  })
  void versionsAreLimitedOnlyIfTheJobSaysSo(String block, String expected) throws Exception {
    service.createTable(table, "cf");
    List.of(1000L, 2000L, 3000L).forEach(micros -> put("k", "cf:a", micros, "v"));
    try (SourceRun run = new SourceRun(cellSource(block), 1, null)) {
      assertThat(run.toEnd().stream().map(cell -> cell.getField(3).toString()))
          .containsExactly(expected.split(" "));
    }
  }

  @Test
  void aBadCellIsADeadLetterAndCostsNoOther(@TempDir Path letters) throws Exception {
    write(
        MODE + Letters.options(letters),
        CELLS,
        row("k", "cf", "a", 1001L, "finer than the table"),
        row("k", "cf", "a", -1L, "the server's time"),
        row("k", "no family", "a", 1000L, "v"),
        row("k", "cf", "q".repeat(16385), 1000L, "v"),
        row("k", "cf", "a", 1000L, null),
        row("k", "cf", "a", 0L, "good"));
    assertThat(versions()).containsExactly("k cf:a@0=good");
    assertThat(Letters.in(letters)).hasSize(5);
  }

  @Test
  void aFamilyIsAddedOnlyIfTheSaveModeAllows() {
    service.createTable(table, "cf");
    String block = MODE + "schema_save_mode = ERROR_WHEN_SCHEMA_NOT_EXIST";
    assertThatThrownBy(() -> write(block, CELLS, row("k", "new", "a", 0L, "v")))
        .hasMessageContaining("lacks the column families [new]");
    assertThat(service.families(table)).containsExactly("cf");
  }

  @Test
  void rowsWithNoKeyFieldAreToldHowToNameOne() {
    assertThatThrownBy(() -> write(MODE + "rowkey_column = \"\"", CELLS))
        .hasMessageContaining(
            "cell_mode needs a field rowkey, or the key's fields in rowkey_column");
  }

  @Test
  void whatCellsCannotExpressIsRefused() {
    assertThatThrownBy(() -> write(MODE + "version_column = timestamp", CELLS))
        .hasMessageContaining("contradict");
    assertThatThrownBy(() -> write(MODE, upstream("id string")))
        .hasMessageContaining("needs a field family");
    assertThatThrownBy(() -> write(MODE + "rowkey_column = [family]", CELLS))
        .hasMessageContaining("no place for the field \"id\"");
    assertThatThrownBy(() -> write(MODE, CELLS, row(RowKind.DELETE, "k", "cf", "a", 0L, "v")))
        .hasMessageContaining("takes no changelog");
  }
}
