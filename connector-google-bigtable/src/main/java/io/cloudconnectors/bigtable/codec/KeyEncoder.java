package io.cloudconnectors.bigtable.codec;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.Utf8;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Joins a row's key fields, and refuses keys that could stand for two different rows.
 *
 * <p>A key can be taken apart in one way only, as long as all parts but one always hold the same
 * number of delimiters: count them from the left up to that part, and from the right down to it. An
 * empty delimiter stands at every position, so for it that number is the part's width.
 */
public final class KeyEncoder {
  private static final int MAX_BYTES = 4 << 10;
  private static final byte[] NOTHING = new byte[0];

  private final String action;
  private final List<KeyPart> parts;
  private final CellForm[] forms;
  private final byte[] delimiter;
  private final boolean nullIsEmpty;

  /** Whether keys are checked for ambiguity. A job opts out by giving "" as its delimiter. */
  private final boolean guarded;

  /** What {@link #measure} gave for the first key. */
  private int @Nullable [] first;

  /** The one part whose measure has differed from the first key's. */
  private @Nullable KeyPart varying;

  public KeyEncoder(
      String action, List<KeyPart> parts, @Nullable String delimiter, boolean nullIsEmpty) {
    this.nullIsEmpty = nullIsEmpty;
    this.action = action;
    this.parts = parts;
    this.forms = parts.stream().map(KeyPart::form).toArray(CellForm[]::new);
    this.delimiter = delimiter == null ? NOTHING : Utf8.encode(delimiter);
    this.guarded = delimiter == null || !delimiter.isEmpty();
  }

  public RowKey encode(SeaTunnelRow row) {
    try {
      // A lone BYTES value is copied, because upstream may use its array again.
      byte[] key = forms.length == 1 ? part(row, 0).clone() : join(row);
      if (key.length == 0) {
        throw new BadValueException(
            "the row key is empty, which Bigtable does not allow; see rowkey_column");
      }
      if (key.length > MAX_BYTES) {
        throw new BadValueException(
            "the row key is "
                + key.length
                + " bytes, and Bigtable allows 4 KiB; see rowkey_column");
      }
      return new RowKey(key);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, shown(row), e);
    }
  }

  private String shown(SeaTunnelRow row) {
    return parts.stream()
        .map(part -> Excerpt.of(part.field().name()) + "=" + Excerpt.of(row.getField(part.index())))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private byte[] part(SeaTunnelRow row, int i) {
    Object value = row.getField(parts.get(i).index());
    try {
      if (value == null && !nullIsEmpty && forms.length > 1) {
        throw new BadValueException(
            "a null in a row key could not be told from an empty value; fill it upstream, or set null_mode = empty");
      }
      return value == null ? NOTHING : forms[i].encode(value);
    } catch (BadValueException e) {
      throw e.in(parts.get(i).field().name());
    }
  }

  private byte[] join(SeaTunnelRow row) {
    byte[][] values = new byte[forms.length][];
    int length = delimiter.length * (forms.length - 1);
    for (int i = 0; i < forms.length; i++) {
      values[i] = part(row, i);
      length += values[i].length;
    }
    ByteBuffer key = ByteBuffer.allocate(length).put(values[0]);
    for (int i = 1; i < forms.length; i++) {
      key.put(delimiter).put(values[i]);
    }
    if (guarded && length > 0) {
      guard(measure(key.array(), values));
    }
    return key.array();
  }

  /**
   * This holds, for each part, the number of delimiters in it; its width if it is binary or there
   * is none.
   */
  private int[] measure(byte[] key, byte[][] values) {
    int[] measures = new int[values.length];
    int start = 0;
    for (int i = 0; i < values.length; i++) {
      int end = start + values[i].length;
      if (delimiter.length == 0 || parts.get(i).binary()) {
        measures[i] = values[i].length;
      } else {
        // A delimiter can also begin inside the one before the part.
        for (int at = Math.max(0, start - delimiter.length + 1); at < end; at++) {
          measures[i] += RowKey.holds(key, at, delimiter) ? 1 : 0;
        }
      }
      start = end + delimiter.length;
    }
    return measures;
  }

  private void guard(int[] measures) {
    if (first == null) {
      first = measures;
    }
    for (int i = 0; i < measures.length; i++) {
      if (measures[i] != first[i]) {
        KeyPart part = parts.get(i);
        if (varying != null && varying.index() != part.index()) {
          throw ambiguous(varying, part);
        }
        varying = part;
      }
    }
  }

  private BadValueException ambiguous(KeyPart one, KeyPart other) {
    return new BadValueException(
        "different rows could get the same row key, because "
            + Excerpt.of(one.field().name())
            + " and "
            + Excerpt.of(other.field().name())
            + (delimiter.length == 0
                ? " both vary in width; set rowkey_delimiter, or set it to \"\" to accept that"
                : " both hold the delimiter in some rows; choose another rowkey_delimiter"));
  }
}
