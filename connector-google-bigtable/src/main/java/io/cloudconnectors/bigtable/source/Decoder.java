package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;

/**
 * Makes SeaTunnel rows of what a {@link ChunkReader} finds. One cursor uses it. The arrays that it
 * is shown never change.
 */
interface Decoder {
  /** This is also called when the service begins an unfinished row again. */
  void begin(RowKey key);

  void family(byte[] bytes, int from, int length);

  void qualifier(byte[] bytes, int from, int length);

  void cell(long micros, byte[] bytes, int from, int length);

  /** The row is committed. Nothing of it may be given before. */
  void finish(long wireBytes, RowBatch batch);

  /** Adds what did not fit in the batch that {@link #finish} had, until this one is full. */
  default void addRest(RowBatch batch) {}

  /** Where a new cursor would go on, given the position after the last whole row. */
  default Position refine(Position afterRows) {
    return afterRows;
  }
}
