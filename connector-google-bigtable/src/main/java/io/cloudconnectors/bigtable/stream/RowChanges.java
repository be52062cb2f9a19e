package io.cloudconnectors.bigtable.stream;

import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import java.util.List;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;

/**
 * Gives each changed row whole, or as a DELETE. A change has only the cells that it sets, so the
 * row is looked up, and is as new as the change or newer.
 */
@RequiredArgsConstructor
final class RowChanges implements ChangeRows {
  @Getter private final OwedRows owed;
  private final ScannedTable.RowMaker rows;

  @Override
  public void add(StreamRecord change, boolean late, RowBatch batch) {
    owed.add(change.key());
  }

  @Override
  public void addStored(RowKey key, List<Cell> cells, RowBatch batch) {
    int index = batch.rows().size();
    rows.add(key, cells, batch);
    if (batch.rows().size() > index) {
      batch.rows().get(index).setRowKind(cells.isEmpty() ? RowKind.DELETE : RowKind.UPDATE_AFTER);
    }
  }
}
