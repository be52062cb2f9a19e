package io.cloudconnectors.core.value;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/**
 * One type's values as text and back, without loss: Java's {@code toString} for numbers, dates and
 * times, plain digits for DECIMAL, Base64 for bytes, and JSON for nested types.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class TextForm {
  /** Java, Python, Go and C++ each spell these in their own way. */
  private static final Pattern NOT_FINITE =
      Pattern.compile("([+-]?)(?:(nan)|inf(?:inity)?)", Pattern.CASE_INSENSITIVE);

  private final Function<Object, String> formatter;
  private final Function<String, Object> parser;

  public static TextForm of(FieldType type) {
    TimeFormat format = type.timeFormat();
    if (format != null) {
      return new TextForm(format.formatter(), format.parser());
    }
    switch (type.kind()) {
      case STRING:
        return new TextForm(String.class::cast, text -> text);
      case BOOLEAN:
        return new TextForm(Object::toString, TextForm::toBoolean);
      case TINYINT:
      case SMALLINT:
      case INT:
      case BIGINT:
        return new TextForm(Object::toString, Numbers.parser(type)::parse);
      case FLOAT:
        return floating(type, Float::valueOf);
      case DOUBLE:
        return floating(type, Double::valueOf);
      case DECIMAL:
        return new TextForm(
            value -> ((BigDecimal) value).toPlainString(), Numbers.parser(type)::parse);
      case DATE:
        return new TextForm(value -> ((LocalDate) value).toString(), Times::toDate);
      case TIME:
        return new TextForm(value -> ((LocalTime) value).toString(), Times::toTime);
      case TIMESTAMP:
        return new TextForm(value -> ((LocalDateTime) value).toString(), Times::toTimestamp);
      case TIMESTAMP_TZ:
        return new TextForm(
            value -> ((OffsetDateTime) value).toString(), Times::toTimestampWithOffset);
      case BYTES:
        return new TextForm(value -> toBase64((byte[]) value), TextForm::fromBase64);
      case VECTOR:
        return new TextForm(
            value -> toBase64(bytesOf((ByteBuffer) value)),
            text -> ByteBuffer.wrap(fromBase64(text)));
      case NULL:
        return new TextForm(TextForm::notNull, TextForm::notNull);
      default:
        JsonForm json = JsonForm.of(type);
        return new TextForm(json::format, json::parse);
    }
  }

  static TextForm keepingScale(FieldType type) {
    TextForm form = of(type);
    return type.kind() == FieldType.Kind.DECIMAL
        ? new TextForm(form.formatter, Numbers.keepingScale(type)::parse)
        : form;
  }

  public String format(Object value) {
    return formatter.apply(value);
  }

  public Object parse(String text) {
    return parser.apply(text);
  }

  /** A vector's bytes. Plugins differ in where they leave its position, so that is ignored. */
  public static byte[] bytesOf(ByteBuffer vector) {
    byte[] bytes = new byte[vector.limit()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = vector.get(i);
    }
    return bytes;
  }

  private static TextForm floating(FieldType type, Function<String, Object> notFinite) {
    Numbers.Parser finite = Numbers.parser(type);
    return new TextForm(
        Object::toString,
        text -> {
          Matcher word = NOT_FINITE.matcher(text);
          if (!word.matches()) {
            return finite.parse(text);
          }
          return notFinite.apply(word.group(2) != null ? "NaN" : word.group(1) + "Infinity");
        });
  }

  private static Boolean toBoolean(String text) {
    String word = text.trim();
    if (word.equalsIgnoreCase("true") || word.equals("1")) {
      return true;
    }
    if (word.equalsIgnoreCase("false") || word.equals("0")) {
      return false;
    }
    throw new BadValueException(Excerpt.quoted(text) + " is neither true nor false");
  }

  private static String toBase64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] fromBase64(String text) {
    try {
      return Base64.getDecoder().decode(text.trim());
    } catch (IllegalArgumentException e) {
      throw new BadValueException(Excerpt.quoted(text) + " is not Base64");
    }
  }

  private static String notNull(Object value) {
    throw new BadValueException("a field of type NULL cannot hold a value");
  }
}
