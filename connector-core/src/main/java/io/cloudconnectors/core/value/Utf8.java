package io.cloudconnectors.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.BadValueException;
import java.nio.ByteBuffer;

/** Text as UTF-8, refusing what the JDK would silently replace with a question mark. */
public final class Utf8 {
  private Utf8() {}

  /** The number of bytes that the text takes. */
  public static int length(String text) {
    int length = text.length();
    int bytes = length;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        bytes += c < 0x800 ? 1 : 2;
        if (Character.isSurrogate(c)) {
          if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
            throw new BadValueException(
                "the text has half a surrogate pair at index " + i + ", which UTF-8 cannot hold");
          }
          i++;
        }
      }
    }
    return bytes;
  }

  public static byte[] encode(String text) {
    if (hasSurrogates(text)) {
      length(text);
    }
    return text.getBytes(UTF_8);
  }

  /** Costs nothing on Latin-1 text, for which the compiler drops the loop. */
  private static boolean hasSurrogates(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  public static String decode(byte[] bytes, int from, int length) {
    String text = new String(bytes, from, length, UTF_8);
    if (text.indexOf('\uFFFD') >= 0
        && !ByteBuffer.wrap(text.getBytes(UTF_8)).equals(ByteBuffer.wrap(bytes, from, length))) {
      throw new BadValueException("the bytes are not UTF-8 text; read them as BYTES");
    }
    return text;
  }
}
