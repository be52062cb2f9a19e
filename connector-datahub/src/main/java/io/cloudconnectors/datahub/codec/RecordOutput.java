package io.cloudconnectors.datahub.codec;

import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.value.Utf8;

/** The values of a record: each is a message whose only field holds its text or bytes. */
public final class RecordOutput extends ProtoWriter {
  /** The longest value whose two nested lengths take one byte each. */
  private static final int SHORT_VALUE = 125;

  private static final int LONGEST_NUMBER = 20;
  private static final byte FIELD_1 = 0x0A;

  public RecordOutput(int capacity) {
    super(capacity);
  }

  public void nullValue() {
    begin(1, 0);
  }

  public void value(byte[] content) {
    begin(1, sizeOf(content.length));
    bytes(1, content);
  }

  /** Returns the number of bytes that the text took. */
  public int value(String text) {
    int length = text.length();
    if (length <= SHORT_VALUE) {
      reserve(4 + length);
      byte[] into = bytes;
      int start = size + 4;
      int bits = 0;
      for (int i = 0; i < length; i++) {
        char c = text.charAt(i);
        bits |= c;
        into[start + i] = (byte) c;
      }
      if (bits < 0x80) {
        endShortValue(length);
        return length;
      }
    }
    byte[] content = Utf8.encode(text);
    value(content);
    return content.length;
  }

  /** Writes the digits of any number but the least. */
  public void value(long number) {
    reserve(4 + LONGEST_NUMBER);
    long rest = Math.abs(number);
    int digits = 1;
    for (long bound = 10; digits < 19 && rest >= bound; bound *= 10) {
      digits++;
    }
    int length = number < 0 ? digits + 1 : digits;
    byte[] into = bytes;
    into[size + 4] = '-';
    int at = size + 4 + length;
    for (int i = 0; i < digits; i++, rest /= 10) {
      into[--at] = (byte) ('0' + rest % 10);
    }
    endShortValue(length);
  }

  /** Puts the tags and lengths before a value that is already in place. */
  private void endShortValue(int length) {
    bytes[size] = FIELD_1;
    bytes[size + 1] = (byte) (length + 2);
    bytes[size + 2] = FIELD_1;
    bytes[size + 3] = (byte) length;
    size += 4 + length;
  }
}
