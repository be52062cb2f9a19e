package io.cloudconnectors.bigtable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigtable.data.v2.models.RowMutation;
import com.google.cloud.bigtable.data.v2.models.TableId;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.VerifyContract;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import java.util.List;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.junit.jupiter.api.Test;

class BigtableModesTest extends VerifyContract<BigtableStandIn> {
  @Override
  protected BigtableStandIn startService() {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new BigtableSinkFactory();
  }

  @Override
  protected PipelineSourceFactory sourceFactory() {
    return new BigtableSourceFactory();
  }

  @Override
  protected List<String> forecastOfNewLedger() {
    return List.of("the column families [cf]", "one SSD node");
  }

  @Test
  void aComparisonOfCellsAddsNoFamilyAndLeavesOtherJobsColumnsAlone() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(1);
    String table = newLedger(rows);
    service
        .data()
        .mutateRow(
            RowMutation.create(TableId.of(table), "key-0").setCell("cf", "theirs", 1000, "x"));
    run(table, "sink_mode = verify, null_mode = delete", rows);
    CatalogTable cells =
        Tables.of(
            "cells",
            "fields { id = string, family = string, qualifier = string, timestamp = bigint, value = string }");
    assertThatThrownBy(() ->
            SinkRun.write(
                factory(),
                options(table, "cell_mode = true, sink_mode = verify, recheck_after_ms = 0"),
                cells,
                List.of(
                    Tables.row("key-0", "cf", "theirs", 1000L, "x"),
                    Tables.row("key-0", "other", "q", 1000L, "x"))))
        .hasMessageContaining("of 2 cells, 1 missing and 0 different; 2 only in the table");
    assertThat(service.families(table)).containsExactly("cf");
  }

  @Test
  void repairSetsACellThatIsMissingBesideANewerOne() throws Exception {
    String table = newName();
    service.createTable(table, "cf");
    service
        .data()
        .mutateRow(
            RowMutation.create(TableId.of(table), "key").setCell("cf", "a", 5_000_000, "newer"));

    SinkRun.write(
        factory(),
        options(table, "version_column = v, sink_mode = repair, recheck_after_ms = 0"),
        Tables.of("rows", "fields { id = string, v = bigint, a = string, b = string }"),
        List.of(Tables.row("key", 3000L, "older", "missing")));

    var row = service.data().readRow(TableId.of(table), "key");
    assertThat(
            Stream.of("a", "b")
                .map(column -> row.getCells("cf", column).getFirst().getValue().toStringUtf8()))
        .containsExactly("newer", "missing");
  }
}
