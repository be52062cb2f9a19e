package io.cloudconnectors.core.value;

import com.fasterxml.jackson.core.io.NumberInput;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Reads a number from any decimal spelling of it, such as "12", " +12.0" or "1.2e1". Only FLOAT and
 * DOUBLE round; everything else is exact or a {@link BadValueException}.
 */
public final class Numbers {
  /** Far beyond any type's digits, and short enough that parsing takes no time. */
  private static final int MAX_LENGTH = 1_100;

  private static final int DIGITS_THAT_FIT_A_LONG = 18;

  private Numbers() {}

  /** The parser for one numeric type. */
  public static Parser parser(FieldType type) {
    FieldType.Kind kind = type.kind();
    switch (kind) {
      case TINYINT:
        return (text, from, length) -> (byte) toLong(text, from, length, kind);
      case SMALLINT:
        return (text, from, length) -> (short) toLong(text, from, length, kind);
      case INT:
        return (text, from, length) -> (int) toLong(text, from, length, kind);
      case BIGINT:
        return (text, from, length) -> toLong(text, from, length, kind);
      case FLOAT:
        return Numbers::toFloat;
      case DOUBLE:
        return Numbers::toDouble;
      case DECIMAL:
        return (text, from, length) -> fit(toDecimal(text, from, length), type);
      default:
        throw new IllegalArgumentException(type + " is no number");
    }
  }

  /** The parser of a DECIMAL that is not padded with zeros, since those would be part of a key. */
  public static Parser keepingScale(FieldType type) {
    return (text, from, length) -> {
      BigDecimal value = toDecimal(text, from, length);
      BigDecimal padded = fit(value, type);
      return value.scale() > type.scale()
          ? padded
          : value.setScale(Math.max(0, value.scale()), RoundingMode.UNNECESSARY);
    };
  }

  /** Takes characters, so that a streaming decoder makes no string for a number. */
  @FunctionalInterface
  public interface Parser {
    Number parse(char[] text, int from, int length);

    default Number parse(String text) {
      return parse(text.toCharArray(), 0, text.length());
    }
  }

  public static long toLong(String text, FieldType.Kind kind) {
    return toLong(text.toCharArray(), 0, text.length(), kind);
  }

  public static BigDecimal toDecimal(String text) {
    return toDecimal(text.toCharArray(), 0, text.length());
  }

  public static double toDouble(String text) {
    return toDouble(text.toCharArray(), 0, text.length());
  }

  /** The value at the type's scale, provided that no digit is lost. */
  public static BigDecimal fit(BigDecimal value, FieldType type) {
    if (value.signum() == 0) {
      return BigDecimal.valueOf(0, type.scale());
    }
    if ((long) value.precision() - value.scale() > type.precision() - type.scale()) {
      throw outOfRange(value, type);
    }
    if (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale()) {
      throw new BadValueException(
          Excerpt.of(value) + " has more decimal places than " + type + " holds; widen the field");
    }
    return value.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  private static long toLong(char[] text, int from, int length, FieldType.Kind kind) {
    int end = from + length;
    boolean negative = length > 1 && text[from] == '-';
    int at = negative ? from + 1 : from;
    long digits = 0;
    if (end - at <= DIGITS_THAT_FIT_A_LONG) {
      for (; at < end && text[at] >= '0' && text[at] <= '9'; at++) {
        digits = digits * 10 + (text[at] - '0');
      }
    }
    long value;
    if (at == end && length > 0) {
      value = negative ? -digits : digits;
    } else {
      value = whole(toDecimal(text, from, length), kind);
    }
    if (narrowed(value, kind) != value) {
      throw outOfRange(value, kind);
    }
    return value;
  }

  private static long narrowed(long value, FieldType.Kind kind) {
    switch (kind) {
      case TINYINT:
        return (byte) value;
      case SMALLINT:
        return (short) value;
      case INT:
        return (int) value;
      default:
        return value;
    }
  }

  private static long whole(BigDecimal value, FieldType.Kind kind) {
    try {
      return value.longValueExact();
    } catch (ArithmeticException e) {
      if (value.scale() > 0 && value.stripTrailingZeros().scale() > 0) {
        throw new BadValueException(
            Excerpt.of(value) + " has a fraction, which " + kind + " cannot hold; use DECIMAL");
      }
      throw outOfRange(value, kind);
    }
  }

  private static float toFloat(char[] text, int from, int length) {
    float value =
        isPlain(text, from, length)
            ? NumberInput.parseFloat(text, from, length, true)
            : Float.parseFloat(toDecimal(text, from, length).toString());
    if (Float.isInfinite(value)) {
      throw outOfRange(new String(text, from, length), FieldType.Kind.FLOAT);
    }
    return value;
  }

  private static double toDouble(char[] text, int from, int length) {
    double value =
        isPlain(text, from, length)
            ? NumberInput.parseDouble(text, from, length, true)
            : Double.parseDouble(toDecimal(text, from, length).toString());
    if (Double.isInfinite(value)) {
      throw outOfRange(new String(text, from, length), FieldType.Kind.DOUBLE);
    }
    return value;
  }

  /**
   * Digits with at most a sign and a point. Floating-point parsers also take "NaN", "1d" and hex.
   */
  private static boolean isPlain(char[] text, int from, int length) {
    int digits = 0;
    int points = 0;
    for (int at = from; at < from + length; at++) {
      char c = text[at];
      if (c >= '0' && c <= '9') {
        digits++;
      } else if (c == '.') {
        points++;
      } else if (c != '-' || at > from) {
        return false;
      }
    }
    return digits > 0 && points <= 1 && length <= MAX_LENGTH;
  }

  private static BigDecimal toDecimal(char[] text, int from, int length) {
    int start = from;
    int end = from + length;
    while (start < end && Character.isWhitespace(text[start])) {
      start++;
    }
    while (start < end && Character.isWhitespace(text[end - 1])) {
      end--;
    }
    if (end - start > MAX_LENGTH) {
      throw new BadValueException("text of " + length + " characters is too long to be a number");
    }
    try {
      return new BigDecimal(text, start, end - start);
    } catch (NumberFormatException e) {
      throw new BadValueException(
          Excerpt.quoted(new String(text, from, length))
              + " is not a number such as -1234.5 or 1.2e3");
    }
  }

  private static BadValueException outOfRange(Object value, Object type) {
    return new BadValueException(
        Excerpt.of(value) + " is out of range for " + type + "; widen the field");
  }
}
