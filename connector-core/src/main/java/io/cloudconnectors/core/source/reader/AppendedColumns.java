package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.engine.SchemaEvent;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.RowWidth;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * Passes on the columns that tables gain while they are read, or cuts them off where the sinks
 * could not follow. A restored reader announces them again, so no checkpoint holds them. Only the
 * polling thread uses it.
 */
@RequiredArgsConstructor
final class AppendedColumns {
  private final ReadPlan plan;

  /** How many have been announced for each table, by its id. */
  private final Map<String, Integer> announced = new HashMap<>();

  /**
   * Announces what is new in the batch, and gives all its rows the width that the sinks then
   * expect.
   */
  void fit(String id, RowBatch batch, boolean sinksFollow, Collector<SeaTunnelRow> output) {
    int known = announced.getOrDefault(id, 0);
    if (known == 0 && batch.appended().isEmpty()) {
      return;
    }
    CatalogTable table = Objects.requireNonNull(plan.tables().get(id)).produced();
    while (sinksFollow && known < batch.appended().size()) {
      SchemaEvent.announceAppended(output, table.getTableId(), batch.appended().get(known++));
      announced.put(id, known);
    }
    int width = table.getTableSchema().getColumns().size() + known;
    batch.rows().replaceAll(row -> RowWidth.withWidth(row, width));
  }
}
