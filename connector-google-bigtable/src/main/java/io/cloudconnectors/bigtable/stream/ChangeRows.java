package io.cloudconnectors.bigtable.stream;

import io.cloudconnectors.core.source.RowBatch;
import java.io.IOException;

/** Makes rows of one partition's changes, a batch at a time. */
interface ChangeRows {
  /**
   * Takes a change.
   *
   * @param late whether a change that was committed after it may have been given already
   */
  void add(StreamRecord change, boolean late, RowBatch batch) throws IOException;

  /** Whether the batch is to take no further change. */
  default boolean isFull() {
    return false;
  }

  /** Adds what is still owed for the changes so far. */
  default void finish(RowBatch batch) throws IOException {}
}
