package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.source.Split;
import java.nio.ByteBuffer;
import java.util.Objects;
import lombok.Value;

/**
 * Where a shard's reading stands. Checkpoints keep these bytes, so their form is for ever.
 *
 * <p>Until the first record is found, the sequence is {@link #UNKNOWN} and the time says where to
 * look: at that time, or at the oldest record if it is unknown too.
 */
@Value
class Position {
  static final long UNKNOWN = -1;

  /** The sequence number of the next record to read. */
  long next;

  /** When the record before it was stored, in epoch milliseconds. */
  long time;

  static Position of(Split split) {
    ByteBuffer bytes = ByteBuffer.wrap(Objects.requireNonNull(split.position()));
    return new Position(bytes.getLong(), bytes.getLong());
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(2 * Long.BYTES).putLong(next).putLong(time).array();
  }
}
