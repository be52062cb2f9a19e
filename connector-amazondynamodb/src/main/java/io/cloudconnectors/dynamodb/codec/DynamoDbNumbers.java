package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.Numbers;
import java.math.BigDecimal;

/** DynamoDB's numbers: up to 38 digits, from 1E-130 to just under 1E+126, and zero. */
final class DynamoDbNumbers {
  private static final int MAX_DIGITS = 38;
  private static final int MIN_EXPONENT = -130;
  private static final int MAX_EXPONENT = 125;

  private DynamoDbNumbers() {}

  /** Refuses, as a failed cast, a fraction that upstream put into an integer field. */
  static long whole(Object value) {
    return value instanceof Integer || value instanceof Short || value instanceof Byte
        ? ((Number) value).longValue()
        : (Long) value;
  }

  /** The shortest text that reads back as the same value. */
  static String text(Number value) {
    if (value instanceof BigDecimal) {
      return text((BigDecimal) value);
    }
    if (!(value instanceof Double || value instanceof Float)) {
      return Long.toString(whole(value));
    }
    double magnitude = Math.abs(value.doubleValue());
    if (magnitude != 0 && !(magnitude >= 1e-130 && magnitude < 1e126)) {
      throw outOfRange(value);
    }
    return value instanceof Float
        ? NumberOutput.toString(value.floatValue(), true)
        : NumberOutput.toString(value.doubleValue(), true);
  }

  private static String text(BigDecimal value) {
    if (value.signum() == 0) {
      return "0";
    }
    long exponent = (long) value.precision() - value.scale() - 1;
    if (exponent < MIN_EXPONENT || exponent > MAX_EXPONENT) {
      throw outOfRange(value);
    }
    BigDecimal digits = value.precision() > MAX_DIGITS ? value.stripTrailingZeros() : value;
    if (digits.precision() > MAX_DIGITS) {
      throw new BadValueException(
          Excerpt.of(value) + " has more than DynamoDB's 38 digits; cast the field to STRING");
    }
    return digits.toString();
  }

  /** One object for all spellings of a number, such as 1, 1.0 and 1E0. */
  static Object canonical(String text) {
    BigDecimal value = Numbers.toDecimal(text).stripTrailingZeros();
    if (value.scale() <= 0
        && value.scale() >= -MAX_EXPONENT
        && value.toBigInteger().bitLength() < Long.SIZE) {
      return value.longValue();
    }
    return value;
  }

  private static BadValueException outOfRange(Number value) {
    return new BadValueException(
        Excerpt.of(value)
            + " is outside DynamoDB's numbers, which are 0 and 1E-130 to 9.9E+125 in size; cast the field to STRING");
  }
}
