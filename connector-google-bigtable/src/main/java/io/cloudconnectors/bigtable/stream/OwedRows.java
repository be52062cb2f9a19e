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
import java.util.function.BiConsumer;
import lombok.RequiredArgsConstructor;

/** The keys whose rows are yet to be looked up for a partition's changes. */
@RequiredArgsConstructor
final class OwedRows {
  private static final int BYTES_PER_LOOKUP = 1 << 20;

  /** A request takes 512 KiB, of which the filter may need 20. */
  private static final int MOST_KEY_BYTES = 400 << 10;

  private final ScannedTable table;
  private final TableClient client;
  private final Set<RowKey> keys = new LinkedHashSet<>();
  private int keyBytes;

  /** It follows the size of the rows. */
  private long mostKeys = 8;

  void add(RowKey key) {
    if (keys.add(key)) {
      keyBytes += key.bytes().length + Long.BYTES;
    }
  }

  boolean isFull() {
    return keys.size() >= mostKeys || keyBytes >= MOST_KEY_BYTES;
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  /**
   * Gives the rows, with no cells where there is none. It leaves the rest for the next batch once
   * this one is full.
   */
  void give(RowBatch batch, BiConsumer<RowKey, List<Cell>> rows) throws IOException {
    if (keys.isEmpty()) {
      return;
    }
    int asked = keys.size();
    batch.requested();
    boolean whole =
        table.lookUp(
            client,
            keys,
            (key, cells) -> {
              keys.remove(key);
              rows.accept(key, cells);
              return batch.wireBytes() < 2 * BYTES_PER_LOOKUP;
            });
    if (whole) {
      keys.forEach(key -> rows.accept(key, Collections.emptyList()));
      keys.clear();
    }
    keyBytes = 0;
    mostKeys =
        Math.max(
            1,
            Math.min(
                batch.mostRows(),
                (long) (asked - keys.size()) * BYTES_PER_LOOKUP / (1 + batch.wireBytes())));
  }
}
