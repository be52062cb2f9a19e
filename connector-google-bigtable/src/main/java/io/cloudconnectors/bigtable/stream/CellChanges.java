package io.cloudconnectors.bigtable.stream;

import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Gives each mutation as a row of cell mode. */
@RequiredArgsConstructor
final class CellChanges implements ChangeRows {
  @Getter private final OwedRows owed;
  private final ScannedTable table;

  /** The families that the late changes of each owed key touch. */
  private final Map<RowKey, Set<String>> touched = new HashMap<>();

  @Override
  public void add(StreamRecord change, boolean late, RowBatch batch) {
    if (change.aggregate() != null) {
      throw ChangeStreamTable.aggregates(table, Collections.singleton(change.aggregate()));
    }
    if (late) {
      owed.add(change.key());
      Set<String> families = touched.computeIfAbsent(change.key(), key -> new TreeSet<>());
      change.mutations().forEach(row -> families.add((String) row.getField(1)));
    } else {
      addTogether(change.key(), change.mutations(), change.bytes(), batch);
    }
  }

  /**
   * Applied now, a late change could undo a later one from another cluster. The table has settled
   * which of them counts, so the families that it touches are replaced by what the table holds.
   */
  @Override
  public void addStored(RowKey key, List<Cell> cells, RowBatch batch) {
    Set<String> families = Objects.requireNonNull(touched.remove(key));
    List<SeaTunnelRow> rows = new ArrayList<>();
    families.forEach(
        family -> rows.add(StreamRecord.mutation(key, family, null, null, null, null)));
    long bytes = 0;
    for (Cell cell : cells) {
      if (families.contains(cell.family())) {
        rows.add(
            StreamRecord.mutation(
                key, cell.family(), cell.qualifier(), cell.micros(), cell.value(), null));
        bytes += (long) cell.qualifier().size() + cell.value().size();
      }
    }
    addTogether(key, rows, bytes, batch);
  }

  private static void addTogether(RowKey key, List<SeaTunnelRow> rows, long bytes, RowBatch batch) {
    SeaTunnelRow last = rows.get(rows.size() - 1);
    last.setField(last.getArity() - 1, false);
    rows.forEach(row -> batch.add(row, key.bytes().length + Long.BYTES + bytes / rows.size()));
  }
}
