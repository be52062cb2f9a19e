package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.source.Split;
import java.nio.ByteBuffer;
import java.util.Objects;
import lombok.AllArgsConstructor;
import lombok.Value;

/**
 * Where a shard's reading stands. Checkpoints keep these bytes, so their form is for ever.
 *
 * <p>Until the first record is found, the sequence is {@link #UNKNOWN} and the time says where to
 * look: at that time, or at the oldest record if it is unknown too.
 */
@Value
@AllArgsConstructor
class Position {
  static final long UNKNOWN = -1;

  /** The first sequence number of which no record has been read. */
  long next;

  /** When the record before it was stored, in epoch milliseconds. */
  long time;

  /**
   * How many records of the sequence number before {@link #next} have been read; those of one batch
   * share theirs. It is 0 if none of them is owed, and in format versions 1 and 2.
   */
  int readOfLast;

  /** Whether more of those are known to follow. */
  boolean insideBatch;

  Position(long next, long time) {
    this(next, time, 0, false);
  }

  static Position of(Split split) {
    ByteBuffer bytes = ByteBuffer.wrap(Objects.requireNonNull(split.position()));
    return new Position(
        bytes.getLong(),
        bytes.getLong(),
        bytes.hasRemaining() ? bytes.getInt() : 0,
        bytes.hasRemaining() && bytes.get() != 0);
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES + 1)
        .putLong(next)
        .putLong(time)
        .putInt(readOfLast)
        .put((byte) (insideBatch ? 1 : 0))
        .array();
  }
}
