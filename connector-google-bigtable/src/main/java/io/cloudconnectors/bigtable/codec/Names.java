package io.cloudconnectors.bigtable.codec;

import com.google.common.primitives.UnsignedBytes;
import io.cloudconnectors.core.value.Utf8;
import java.util.Collection;

/** Finds a name among known ones by its bytes, without making an object of them. */
public final class Names {
  public static final int UNKNOWN = -1;

  /** They are in Bigtable's order. */
  private final byte[][] names;

  private int last;

  public Names(Collection<String> known) {
    names =
        known.stream()
            .distinct()
            .map(Utf8::encode)
            .sorted(UnsignedBytes.lexicographicalComparator())
            .toArray(byte[][]::new);
  }

  public int size() {
    return names.length;
  }

  public int indexOf(String name) {
    byte[] bytes = Utf8.encode(name);
    return indexOf(bytes, 0, bytes.length);
  }

  /** A binary search that begins after its last find, since cells come in order. */
  public int indexOf(byte[] bytes, int from, int length) {
    int low = 0;
    int high = names.length - 1;
    for (int guess = last < high ? last + 1 : 0; low <= high; guess = (low + high) >>> 1) {
      int order = compare(names[guess], bytes, from, length);
      if (order == 0) {
        last = guess;
        return guess;
      }
      if (order < 0) {
        low = guess + 1;
      } else {
        high = guess - 1;
      }
    }
    return UNKNOWN;
  }

  private static int compare(byte[] name, byte[] bytes, int from, int length) {
    for (int i = 0; i < Math.min(name.length, length); i++) {
      if (name[i] != bytes[from + i]) {
        return UnsignedBytes.compare(name[i], bytes[from + i]);
      }
    }
    return name.length - length;
  }
}
