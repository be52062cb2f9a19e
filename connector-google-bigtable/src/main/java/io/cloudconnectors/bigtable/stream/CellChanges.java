package io.cloudconnectors.bigtable.stream;

import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.core.source.RowBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Gives each mutation as a row of cell mode. */
@RequiredArgsConstructor
final class CellChanges implements ChangeRows {
  private final ScannedTable table;
  private final TableClient client;

  @Override
  public void add(StreamRecord change, boolean late, RowBatch batch) throws IOException {
    if (change.aggregate() != null) {
      throw ChangeStreamTable.aggregates(table, Collections.singleton(change.aggregate()));
    }
    List<SeaTunnelRow> rows = late ? wholeRow(change) : change.mutations();
    SeaTunnelRow last = rows.get(rows.size() - 1);
    last.setField(last.getArity() - 1, false);
    long bytes = change.key().bytes().length + Long.BYTES + change.bytes() / rows.size();
    for (SeaTunnelRow row : rows) {
      batch.add(row, bytes);
    }
  }

  /**
   * Applied now, the change could undo a later one from another cluster. The table has settled
   * which of them counts, so the families that it touches are replaced by what the table holds.
   */
  private List<SeaTunnelRow> wholeRow(StreamRecord change) throws IOException {
    List<Cell> cells = new ArrayList<>();
    table.lookUp(client, Collections.singleton(change.key()), (key, found) -> cells.addAll(found));
    Set<String> families =
        change.mutations().stream()
            .map(row -> (String) row.getField(1))
            .collect(Collectors.toCollection(TreeSet::new));
    List<SeaTunnelRow> rows = new ArrayList<>();
    families.forEach(
        family -> rows.add(StreamRecord.mutation(change.key(), family, null, null, null, null)));
    cells.stream()
        .filter(cell -> families.contains(cell.family()))
        .forEach(cell ->
            rows.add(
                StreamRecord.mutation(
                    change.key(),
                    cell.family(),
                    cell.qualifier(),
                    cell.micros(),
                    cell.value(),
                    null)));
    return rows;
  }
}
