package io.cloudconnectors.datahub.codec;

import io.cloudconnectors.core.value.Utf8;
import java.util.Arrays;
import lombok.Getter;

/** Writes protobuf into a growing array. All field numbers are below 16: a tag is one byte. */
public final class ProtoWriter {
  /** The longest value whose two nested lengths take one byte each. */
  private static final int SHORT_VALUE = 125;

  private static final int LONGEST_NUMBER = 20;
  private static final byte FIELD_1 = 0x0A;

  private byte[] bytes;
  @Getter private int size;

  public ProtoWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /** What a length-delimited field takes with its tag and length. */
  public static int sizeOf(int length) {
    return 1 + varintSize(length) + length;
  }

  static int varintSize(int value) {
    return (38 - Integer.numberOfLeadingZeros(value | 1)) / 7;
  }

  /** Begins a length-delimited field. */
  public void begin(int field, int length) {
    tagged(field << 3 | 2, length);
  }

  void number(int field, int value) {
    tagged(field << 3, value);
  }

  private void tagged(int tag, int value) {
    reserve(1 + varintSize(value));
    bytes[size++] = (byte) tag;
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  public void raw(byte[] content) {
    reserve(content.length);
    System.arraycopy(content, 0, bytes, size, content.length);
    size += content.length;
  }

  public void bytes(int field, byte[] content) {
    begin(field, content.length);
    raw(content);
  }

  /** One value of a record: a message whose only field is absent for null. */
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

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }
  }

  public void clear() {
    size = 0;
  }

  public byte[] copy() {
    return Arrays.copyOf(bytes, size);
  }

  /** What was written, uncopied if it fills the array. The writer must not be used again. */
  byte[] finish() {
    return size == bytes.length ? bytes : copy();
  }
}
