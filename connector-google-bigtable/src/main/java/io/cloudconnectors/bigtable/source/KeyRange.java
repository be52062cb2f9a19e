package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.RowRange;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.Split;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** The keys from the start on and before the end. An empty bound leaves that side open. */
@Value
class KeyRange implements Serializable {
  private static final long serialVersionUID = 1L;

  RowKey start;
  RowKey end;

  static KeyRange withPrefix(RowKey prefix) {
    int length = prefix.bytes().length;
    while (length > 0 && prefix.bytes()[length - 1] == (byte) 0xFF) {
      length--;
    }
    byte[] end = Arrays.copyOf(prefix.bytes(), length);
    if (length > 0) {
      end[length - 1]++;
    }
    return new KeyRange(prefix, new RowKey(end));
  }

  /** The same keys in ascending ranges that do not overlap. */
  static List<KeyRange> union(List<KeyRange> ranges) {
    List<KeyRange> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparing(KeyRange::start));
    List<KeyRange> union = new ArrayList<>();
    for (KeyRange next : sorted) {
      KeyRange last = union.isEmpty() ? null : union.get(union.size() - 1);
      if (last == null || !last.isBeforeEnd(next.start)) {
        union.add(next);
      } else if (!last.end.isEmpty() && next.isBeforeEnd(last.end)) {
        union.set(union.size() - 1, new KeyRange(last.start, next.end));
      }
    }
    return union;
  }

  static List<Split> splits(List<KeyRange> ranges) {
    List<Split> splits = new ArrayList<>();
    for (KeyRange range : ranges) {
      splits.add(Split.of("range-" + splits.size(), range.toBytes()));
    }
    return splits;
  }

  /** Checkpoints keep it as the start's length, the start, the end. */
  byte[] toBytes() {
    return Bytes.concat(Ints.toByteArray(start.bytes().length), start.bytes(), end.bytes());
  }

  static KeyRange fromBytes(byte[] bytes) {
    int middle = Integer.BYTES + Ints.fromByteArray(bytes);
    return new KeyRange(
        new RowKey(Arrays.copyOfRange(bytes, Integer.BYTES, middle)),
        new RowKey(Arrays.copyOfRange(bytes, middle, bytes.length)));
  }

  boolean isBeforeEnd(RowKey key) {
    return end.isEmpty() || key.compareTo(end) < 0;
  }

  /** What is left to read, or null if nothing is. A row that is read in part is read again. */
  @Nullable RowRange rest(Position position) {
    return position.isInsideRow()
        ? new KeyRange(position.key(), end).after(RowKey.EMPTY)
        : after(position.key());
  }

  /** What is left after this key, or null if nothing is: Bigtable refuses an empty range. */
  private @Nullable RowRange after(RowKey last) {
    if (!isBeforeEnd(start) || !isBeforeEnd(last.successor())) {
      return null;
    }
    RowRange.Builder range = RowRange.newBuilder();
    if (!last.isEmpty()) {
      range.setStartKeyOpen(ByteString.copyFrom(last.bytes()));
    } else if (!start.isEmpty()) {
      range.setStartKeyClosed(ByteString.copyFrom(start.bytes()));
    }
    if (!end.isEmpty()) {
      range.setEndKeyOpen(ByteString.copyFrom(end.bytes()));
    }
    return range.build();
  }
}
