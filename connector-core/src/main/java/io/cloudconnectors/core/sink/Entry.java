package io.cloudconnectors.core.sink;

import lombok.Getter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** One change, encoded once into the bytes that the service takes. A connector may subclass it. */
public class Entry {
  /** What the objects around an entry's bytes take on the heap. */
  private static final int OVERHEAD_BYTES = 160;

  /**
   * Entries with equal keys reach the service in order; null asks for no order. Messages show the
   * key's {@code toString}.
   */
  @Getter private final @Nullable Object key;

  @Getter private final byte[] bytes;

  /** What the entry counts against {@link BatchLimits#mutations}, and its likely cost in units. */
  @Getter private final int mutations;

  /** Whether it leaves no trace of earlier entries of its key, so that those need not be sent. */
  @Getter private final boolean supersedes;

  /** Of the bytes, which the pipeline then need not fetch from memory. */
  final int length;

  /** The next unsent entry of the same key. */
  @Nullable Entry next;

  /** An entry that is written with this one, and sent with it if batches hold runs. */
  @Nullable Entry secondHalf;

  // The row that it came from, kept only if it may become a dead letter.
  @Nullable SeaTunnelRow row;
  @Nullable RowLetters letters;

  public Entry(@Nullable Object key, byte[] bytes, int mutations, boolean supersedes) {
    this.key = key;
    this.bytes = bytes;
    this.length = bytes.length;
    this.mutations = mutations;
    this.supersedes = supersedes;
  }

  static long heapBytes(Load load) {
    return load.bytes + load.entries * OVERHEAD_BYTES;
  }
}
