package io.cloudconnectors.core.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Shows a key or a value in a message: short, on one line, and as text where it is printable. */
public final class Excerpt {
  private static final int MAX_LENGTH = 80;

  private Excerpt() {}

  public static String of(@Nullable Object value) {
    if (value instanceof byte[]) {
      return ofBytes((byte[]) value);
    }
    String text = String.valueOf(value);
    StringBuilder shown = new StringBuilder();
    text.codePoints().limit(MAX_LENGTH).forEach(point -> append(shown, point));
    return text.codePointCount(0, text.length()) > MAX_LENGTH ? shown + "..." : shown.toString();
  }

  public static String quoted(@Nullable Object value) {
    return '"' + of(value) + '"';
  }

  private static void append(StringBuilder shown, int point) {
    if (Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE) {
      shown.append(String.format(Locale.ROOT, "\\u%04x", point));
    } else {
      shown.appendCodePoint(point);
    }
  }

  private static String ofBytes(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (Arrays.equals(text.getBytes(UTF_8), bytes)
        && text.chars().noneMatch(Character::isISOControl)) {
      return of(text);
    }
    int shown = Math.min(bytes.length, MAX_LENGTH / 2);
    StringBuilder hex = new StringBuilder("0x");
    for (int i = 0; i < shown; i++) {
      hex.append(String.format(Locale.ROOT, "%02x", bytes[i]));
    }
    return shown < bytes.length ? hex + "..." : hex.toString();
  }
}
