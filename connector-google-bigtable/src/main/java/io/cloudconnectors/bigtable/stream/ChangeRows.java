package io.cloudconnectors.bigtable.stream;

import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import java.util.List;

/** Makes rows of one partition's changes, a batch at a time. */
interface ChangeRows {
  /**
   * Takes a change.
   *
   * @param late whether a change that was committed after it may have been given already
   */
  void add(StreamRecord change, boolean late, RowBatch batch);

  /** The keys of the changes that need their stored row. */
  OwedRows owed();

  /** Takes the stored row of such a key. */
  void addStored(RowKey key, List<Cell> cells, RowBatch batch);
}
