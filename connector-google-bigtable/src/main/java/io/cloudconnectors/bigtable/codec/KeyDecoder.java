package io.cloudconnectors.bigtable.codec;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a row's key fields their values: each the whole key, or with a delimiter its own part. */
public final class KeyDecoder {
  private final List<KeyPart> parts;
  private final CellForm[] forms;
  private final int[] widths;
  private final byte @Nullable [] delimiter;

  public KeyDecoder(List<KeyPart> parts, @Nullable String delimiter) {
    this.parts = parts;
    this.forms = parts.stream().map(KeyPart::form).toArray(CellForm[]::new);
    this.widths = parts.stream().mapToInt(KeyPart::width).toArray();
    this.delimiter = delimiter == null ? null : Utf8.encode(delimiter);
  }

  /** The last field takes all that is left, delimiters included. */
  public void decode(byte[] key, @Nullable Object[] fields) {
    int from = 0;
    for (int i = 0; i < forms.length; i++) {
      KeyPart part = parts.get(i);
      try {
        if (delimiter == null || i == forms.length - 1) {
          fields[part.index()] = forms[i].decode(key, from, key.length - from);
        } else {
          int end = endOf(i, key, from, delimiter);
          fields[part.index()] = forms[i].decode(key, from, end - from);
          from = end + delimiter.length;
        }
      } catch (BadValueException e) {
        throw e.in(part.field().name());
      }
    }
  }

  private int endOf(int part, byte[] key, int from, byte[] separator) {
    // A binary number may hold the delimiter's bytes.
    boolean binary = parts.get(part).binary();
    int first = binary ? from + widths[part] : from;
    int last = binary ? Math.min(first, key.length) : key.length;
    for (int at = first; at <= last; at++) {
      if (RowKey.holds(key, at, separator)) {
        return at;
      }
    }
    throw new BadValueException(
        "no rowkey_delimiter follows this part, but rowkey_column names "
            + forms.length
            + " parts");
  }
}
