package io.cloudconnectors.bigtable.stream;

import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;

/**
 * Gives each changed row whole, or as a DELETE. A change has only the cells that it sets, so the
 * row is looked up, and is as new as the change or newer.
 */
@RequiredArgsConstructor
final class RowChanges implements ChangeRows {
  private static final int BYTES_PER_LOOKUP = 1 << 20;

  /** A request takes 512 KiB, of which the filter may need 20. */
  private static final int MOST_KEY_BYTES = 400 << 10;

  private final ScannedTable table;
  private final TableClient client;
  private final ScannedTable.RowMaker rows;

  private final Set<RowKey> changed = new LinkedHashSet<>();
  private int keyBytes;

  /** It follows the size of the rows. */
  private long mostKeys = 8;

  @Override
  public void add(StreamRecord change, boolean late, RowBatch batch) {
    if (changed.add(change.key())) {
      keyBytes += change.key().bytes().length + Long.BYTES;
    }
  }

  @Override
  public boolean isFull() {
    return changed.size() >= mostKeys || keyBytes >= MOST_KEY_BYTES;
  }

  @Override
  public void finish(RowBatch batch) throws IOException {
    if (changed.isEmpty()) {
      return;
    }
    int keys = changed.size();
    batch.requested();
    table.lookUp(
        client,
        changed,
        (key, cells) -> {
          changed.remove(key);
          add(key, cells, RowKind.UPDATE_AFTER, batch);
        });
    changed.forEach(key -> add(key, Collections.emptyList(), RowKind.DELETE, batch));
    mostKeys =
        Math.max(
            1,
            Math.min(batch.mostRows(), (long) keys * BYTES_PER_LOOKUP / (1 + batch.wireBytes())));
    changed.clear();
    keyBytes = 0;
  }

  private void add(RowKey key, List<Cell> cells, RowKind kind, RowBatch batch) {
    int index = batch.rows().size();
    rows.add(key, cells, batch);
    if (batch.rows().size() > index) {
      batch.rows().get(index).setRowKind(kind);
    }
  }
}
