package io.cloudconnectors.bigtable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigtable.admin.v2.models.ColumnFamily;
import com.google.cloud.bigtable.admin.v2.models.CreateTableRequest;
import com.google.cloud.bigtable.admin.v2.models.Type;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.RowMutation;
import com.google.cloud.bigtable.data.v2.models.TableId;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Families whose cells are counters, which take no SetCell. */
class AggregatesTest extends BigtableTest {
  private static final String MODE = "cell_mode = true\n";

  @BeforeEach
  void count() {
    table = newName();
    service
        .admin()
        .createTable(
            CreateTableRequest.of(table).addFamily("cf").addFamily("sums", Type.int64Sum()));
    for (long amount : List.of(40L, 2L)) {
      service
          .data()
          .mutateRow(
              RowMutation.create(TableId.of(table), "k")
                  .addToCell("sums", "", 0, amount)
                  .addToCell("sums", "q", 1000, -amount)
                  .addToCell("sums", "q", 2000, 1)
                  .setCell("cf", "q", 1000, "plain"));
    }
  }

  private Map<String, Type> types() {
    return service.admin().getTable(table).getColumnFamilies().stream()
        .collect(Collectors.toMap(ColumnFamily::getId, ColumnFamily::getValueType));
  }

  @Test
  void anExactCopyHasTheSameAggregatesHoweverOftenItIsWritten() throws Exception {
    List<Row> original = service.rows(table);
    Map<String, Type> types = types();
    PipelineSource source =
        SourceRun.build(new BigtableSourceFactory(), options(MODE), JobMode.BATCH);
    List<SeaTunnelRow> cells = SourceRun.read(new BigtableSourceFactory(), options(MODE), 1);
    table = newName();

    for (int run = 0; run < 2; run++) {
      SinkRun.write(
          new BigtableSinkFactory(),
          options(MODE),
          source.getProducedCatalogTables().getFirst(),
          cells);
    }

    assertThat(types()).isEqualTo(types);
    assertThat(service.rows(table)).isEqualTo(original);
  }

  @Test
  void aCounterIsReadAsABigint() throws Exception {
    assertThat(read("", "rowkey string", "sums:q bigint")).containsExactly(values("k", 2L));
  }

  @Test
  void rowsAreRefusedByTheFamilysNameBeforeAnythingIsDropped() {
    assertThatThrownBy(() ->
            write(
                "column_family { n = sums }, data_save_mode = DROP_DATA",
                upstream("id string", "n bigint"),
                Tables.row("k", 1L)))
        .hasMessageContainingAll("[sums]", "aggregate", "cell_mode");
    assertThat(service.rows(table)).hasSize(1);
  }
}
