package io.cloudconnectors.bigtable;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.core.contract.Alter;
import io.cloudconnectors.core.contract.MirrorContract;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import java.util.Map;
import org.apache.seatunnel.api.table.type.RowKind;
import org.junit.jupiter.api.Test;

class BigtableMirrorTest extends MirrorContract<BigtableStandIn> {
  @Override
  protected BigtableStandIn startService() {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSinkFactory sink() {
    return new BigtableSinkFactory();
  }

  @Override
  protected PipelineSourceFactory source() {
    return new BigtableSourceFactory();
  }

  @Test
  void aNewColumnGetsItsFamilyAndADeleteLeavesNoGhostInAny() throws Exception {
    String table = newLedger();
    try (SinkRun run = open(table, "column_family { payload = texts, extra = later }")) {
      run.write(row("gone", 1L, "x"));
      run.write(row("empty", null, null));
      run.write(row("kept", null, "x"));
      run.alter(Alter.rename("payload", "body", "string"));
      run.alter(Alter.drop("version"));
      run.alter(Alter.addFirst("extra", "string"));
      run.write(row("e", "new", "y"));
      run.write(row(RowKind.DELETE, null, "gone", null));
      run.write(row(RowKind.DELETE, null, "empty", null));
    }

    assertThat(service.dump(table))
        .containsExactly(
            Map.of("rowkey", "kept", "texts:payload", "x"),
            Map.of("rowkey", "new", "later:extra", "e", "texts:body", "y"));
  }

  @Test
  void binaryCellsOfOneColumnNeverMixWidths() throws Exception {
    String table = newLedger();
    Alter.assertRefused(
        open(table, ""),
        Alter.modify("version", "int"),
        "version",
        "BIGINT and INT",
        "cell_encoding = text");
    SinkRun readded = open(table, "");
    readded.alter(Alter.drop("version"));
    Alter.assertRefused(readded, Alter.addFirst("version", "string"), "BIGINT and STRING");

    try (SinkRun run = open(table, "text_columns = [version]")) {
      run.alter(Alter.rename("version", "count", "int"));
      run.alter(Alter.modify("count", "bigint"));
      run.write(row("a", 7L, null));
    }
    assertThat(service.dump(table)).containsExactly(Map.of("rowkey", "a", "cf:count", "7"));
  }
}
