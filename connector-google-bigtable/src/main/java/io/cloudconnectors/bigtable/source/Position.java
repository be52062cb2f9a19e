package io.cloudconnectors.bigtable.source;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.cloudconnectors.bigtable.codec.RowKey;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** How far a split has been read: up to a row's end or, cell by cell, into a row. */
@Value
class Position {
  /** The number of whole rows. */
  long rows;

  /** The last key that was passed, or that of the row which is read in part. */
  RowKey key;

  /**
   * Empty at a row's end; inside it, the last cell read of each family. One cell would not do,
   * because Bigtable promises an order within a family, but none among families.
   */
  Map<String, Mark> marks;

  /** A cell's place in its family. */
  @Value
  static class Mark {
    byte[] qualifier;
    long micros;
  }

  static Position after(long rows, RowKey key) {
    return new Position(rows, key, Collections.emptyMap());
  }

  boolean isInsideRow() {
    return !marks.isEmpty();
  }

  /**
   * As checkpoints keep it: the number of rows and then the key. Inside a row the number is
   * inverted, the key has its length before it, and the marks follow.
   */
  byte[] toBytes() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    if (!isInsideRow()) {
      out.writeLong(rows);
      out.write(key.bytes());
      return out.toByteArray();
    }
    out.writeLong(~rows);
    writeSized(out, key.bytes());
    out.writeInt(marks.size());
    marks.forEach((family, mark) -> {
      out.writeUTF(family);
      writeSized(out, mark.qualifier());
      out.writeLong(mark.micros());
    });
    return out.toByteArray();
  }

  static Position fromBytes(byte @Nullable [] bytes) {
    if (bytes == null) {
      return after(0, RowKey.EMPTY);
    }
    ByteArrayDataInput in = ByteStreams.newDataInput(bytes);
    long rows = in.readLong();
    if (rows >= 0) {
      return after(rows, new RowKey(Arrays.copyOfRange(bytes, Long.BYTES, bytes.length)));
    }
    RowKey key = new RowKey(readSized(in));
    Map<String, Mark> marks = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      marks.put(in.readUTF(), new Mark(readSized(in), in.readLong()));
    }
    return new Position(~rows, key, marks);
  }

  private static void writeSized(ByteArrayDataOutput out, byte[] bytes) {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readSized(ByteArrayDataInput in) {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }
}
