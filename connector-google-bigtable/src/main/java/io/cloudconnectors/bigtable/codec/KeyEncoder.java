package io.cloudconnectors.bigtable.codec;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.sink.KeyGuard;
import io.cloudconnectors.core.sink.KeyTemplate;
import io.cloudconnectors.core.value.Utf8;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Makes a row's key of its key fields, or by a template. */
public final class KeyEncoder {
  private static final int MAX_BYTES = 4 << 10;
  private static final byte[] NOTHING = new byte[0];

  private final String action;
  private final List<KeyPart> parts;
  private final CellForm[] forms;
  private final byte[] delimiter;
  private final boolean nullIsEmpty;

  /**
   * It is null if keys are not checked for ambiguity. A job opts out by giving "" as its delimiter.
   */
  private final @Nullable KeyGuard guard;

  private final @Nullable Function<SeaTunnelRow, @Nullable String> template;

  /** The parts are the template's fields, if there is one. */
  public KeyEncoder(
      String action,
      List<KeyPart> parts,
      @Nullable String delimiter,
      boolean nullIsEmpty,
      @Nullable KeyTemplate template) {
    this.nullIsEmpty = nullIsEmpty;
    this.action = action;
    this.parts = parts;
    this.template = template == null ? null : template.renderer(true);
    this.forms = parts.stream().map(KeyPart::form).toArray(CellForm[]::new);
    this.delimiter = delimiter == null ? NOTHING : Utf8.encode(delimiter);
    BitSet binary = new BitSet();
    IntStream.range(0, parts.size()).filter(i -> parts.get(i).binary()).forEach(binary::set);
    this.guard =
        "".equals(delimiter)
            ? null
            : new KeyGuard(
                parts.stream().map(part -> part.field().name()).collect(Collectors.toList()),
                Collections.nCopies(parts.size() - 1, this.delimiter).toArray(new byte[0][]),
                binary,
                delimiter == null
                    ? "both vary in width; set rowkey_delimiter, or set it to \"\" to accept that"
                    : "both hold the delimiter in some rows; choose another rowkey_delimiter");
  }

  public RowKey encode(SeaTunnelRow row) {
    try {
      // A lone BYTES value is copied, because upstream may use its array again.
      byte[] key =
          template != null
              ? Utf8.encode(Objects.requireNonNull(template.apply(row)))
              : forms.length == 1 ? part(row, 0).clone() : join(row);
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
    int[] widths = new int[forms.length];
    int length = delimiter.length * (forms.length - 1);
    for (int i = 0; i < forms.length; i++) {
      values[i] = part(row, i);
      widths[i] = values[i].length;
      length += widths[i];
    }
    ByteBuffer key = ByteBuffer.allocate(length).put(values[0]);
    for (int i = 1; i < forms.length; i++) {
      key.put(delimiter).put(values[i]);
    }
    if (guard != null && length > 0) {
      guard.check(key.array(), 0, widths);
    }
    return key.array();
  }
}
