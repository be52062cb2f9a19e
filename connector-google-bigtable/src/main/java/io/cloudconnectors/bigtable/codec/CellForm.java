package io.cloudconnectors.bigtable.codec;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.core.value.Utf8;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.function.Function;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * One type's values as a cell's bytes and back: numbers big-endian, bytes as they are, and all else
 * as UTF-8 text.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class CellForm {
  private static final int ANY_WIDTH = -1;

  private final FieldType type;

  @Getter(AccessLevel.PACKAGE)
  private final int width;

  private final Function<Object, byte[]> writer;
  private final Reader reader;

  @FunctionalInterface
  private interface Reader {
    Object read(byte[] bytes, int from, int length);
  }

  public static CellForm of(FieldType type) {
    if (type.timeFormat() != null) {
      return formattedTime(type);
    }
    switch (type.kind()) {
      case BOOLEAN:
        return new CellForm(
            type,
            1,
            value -> new byte[] {(byte) ((Boolean) value ? 1 : 0)},
            (bytes, from, length) -> toBoolean(bytes[from]));
      case TINYINT:
        return new CellForm(
            type, 1, value -> new byte[] {(Byte) value}, (bytes, from, length) -> bytes[from]);
      case SMALLINT:
        return new CellForm(
            type,
            2,
            value -> Shorts.toByteArray((Short) value),
            (bytes, from, length) -> Shorts.fromBytes(bytes[from], bytes[from + 1]));
      case INT:
        return new CellForm(
            type,
            4,
            value -> Ints.toByteArray((Integer) value),
            (bytes, from, length) -> intAt(bytes, from));
      case BIGINT:
        return new CellForm(
            type,
            8,
            value -> Longs.toByteArray((Long) value),
            (bytes, from, length) -> longAt(bytes, from));
      case FLOAT:
        return new CellForm(
            type,
            4,
            value -> Ints.toByteArray(Float.floatToRawIntBits((Float) value)),
            (bytes, from, length) -> Float.intBitsToFloat(intAt(bytes, from)));
      case DOUBLE:
        return new CellForm(
            type,
            8,
            value -> Longs.toByteArray(Double.doubleToRawLongBits((Double) value)),
            (bytes, from, length) -> Double.longBitsToDouble(longAt(bytes, from)));
      case STRING:
        return new CellForm(type, ANY_WIDTH, value -> Utf8.encode((String) value), Utf8::decode);
      case BYTES:
        return new CellForm(type, ANY_WIDTH, byte[].class::cast, CellForm::copy);
      case VECTOR:
        return new CellForm(
            type,
            ANY_WIDTH,
            value -> TextForm.bytesOf((ByteBuffer) value),
            (bytes, from, length) -> ByteBuffer.wrap(copy(bytes, from, length)));
      case TIME:
        return text(type, value -> withSeconds((LocalTime) value));
      case TIMESTAMP:
        return text(type, value -> withSpace((LocalDateTime) value));
      default:
        return text(type, TextForm.of(type)::format);
    }
  }

  /** A time that is a number is stored as a BIGINT is. */
  private static CellForm formattedTime(FieldType type) {
    TextForm form = TextForm.of(type);
    return type.storedKind() != FieldType.Kind.BIGINT
        ? text(type, form::format)
        : new CellForm(
            type,
            8,
            value -> Longs.toByteArray(Long.parseLong(form.format(value))),
            (bytes, from, length) -> form.parse(Long.toString(longAt(bytes, from))));
  }

  /** This is like {@link #of}, but with numbers and booleans as text. */
  public static CellForm textual(FieldType type) {
    CellForm form = of(type);
    return form.width == ANY_WIDTH ? form : text(type, TextForm.of(type)::format);
  }

  /** Text in the given spelling. Any spelling that {@link TextForm} knows is read. */
  static CellForm text(FieldType type, Function<Object, String> spelling) {
    TextForm form = TextForm.of(type);
    return new CellForm(
        type,
        ANY_WIDTH,
        value -> Utf8.encode(spelling.apply(value)),
        (bytes, from, length) -> form.parse(Utf8.decode(bytes, from, length)));
  }

  /** The result may be the value itself. */
  public byte[] encode(Object value) {
    try {
      return writer.apply(value);
    } catch (ClassCastException e) {
      throw type.mismatch(value);
    }
  }

  /** No bytes at all are null, except in the two types that have an empty value. */
  public @Nullable Object decode(byte[] bytes, int from, int length) {
    if (length == 0
        && type.kind() != FieldType.Kind.STRING
        && type.kind() != FieldType.Kind.BYTES) {
      return null;
    }
    if (width != ANY_WIDTH && length != width) {
      throw new BadValueException(
          Excerpt.quoted(copy(bytes, from, Math.min(length, 100)))
              + " is "
              + length
              + " bytes, but "
              + type
              + " takes "
              + width
              + "; declare the type that was stored, or STRING or BYTES");
    }
    return reader.read(bytes, from, length);
  }

  /** HBase writes true as 0xFF. */
  private static boolean toBoolean(byte cell) {
    if (cell != 0 && cell != 1 && cell != (byte) 0xFF) {
      throw new BadValueException(
          Excerpt.quoted(new byte[] {cell})
              + " is no binary BOOLEAN, which is 0x00, 0x01 or 0xFF; for text, set text_columns or cell_encoding");
    }
    return cell != 0;
  }

  private static String withSeconds(LocalTime time) {
    return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
  }

  private static String withSpace(LocalDateTime moment) {
    return moment.toLocalDate() + " " + withSeconds(moment.toLocalTime());
  }

  private static byte[] copy(byte[] bytes, int from, int length) {
    return Arrays.copyOfRange(bytes, from, from + length);
  }

  private static int intAt(byte[] bytes, int from) {
    return Ints.fromBytes(bytes[from], bytes[from + 1], bytes[from + 2], bytes[from + 3]);
  }

  private static long longAt(byte[] bytes, int from) {
    return (long) intAt(bytes, from) << 32 | Integer.toUnsignedLong(intAt(bytes, from + 4));
  }
}
