package io.cloudconnectors.bigtable.codec;

import com.google.common.primitives.UnsignedBytes;
import io.cloudconnectors.core.failure.Excerpt;
import java.io.Serializable;
import java.util.Arrays;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** A row key: raw bytes, ordered as Bigtable orders them. The array is never changed. */
@RequiredArgsConstructor
public final class RowKey implements Comparable<RowKey>, Serializable {
  private static final long serialVersionUID = 1L;

  /** No row has it. As a bound, it leaves a range open. */
  public static final RowKey EMPTY = new RowKey(new byte[0]);

  @Getter private final byte[] bytes;

  /** Whether the delimiter stands in the key at this index. */
  public static boolean holds(byte[] key, int at, byte[] delimiter) {
    for (int i = 0; i < delimiter.length; i++) {
      if (at + i >= key.length || key[at + i] != delimiter[i]) {
        return false;
      }
    }
    return true;
  }

  public boolean isEmpty() {
    return bytes.length == 0;
  }

  /** The least key that is greater. */
  public RowKey successor() {
    return new RowKey(Arrays.copyOf(bytes, bytes.length + 1));
  }

  @Override
  public int compareTo(RowKey other) {
    return UnsignedBytes.lexicographicalComparator().compare(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowKey && Arrays.equals(bytes, ((RowKey) other).bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return Excerpt.of(bytes);
  }
}
