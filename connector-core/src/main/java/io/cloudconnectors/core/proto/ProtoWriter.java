package io.cloudconnectors.core.proto;

import java.util.Arrays;
import lombok.Getter;

/** Writes protobuf into a growing array. All field numbers are below 16: a tag is one byte. */
public class ProtoWriter {
  // A subclass may write forms of its own in place, after reserving room.
  protected byte[] bytes;
  @Getter protected int size;

  public ProtoWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /** What a length-delimited field takes with its tag and length. */
  public static int sizeOf(int length) {
    return 1 + varintSize(length) + length;
  }

  private static int varintSize(int value) {
    return value < 0x80 ? 1 : (38 - Integer.numberOfLeadingZeros(value)) / 7;
  }

  /** Begins a length-delimited field. */
  public void begin(int field, int length) {
    tagged(field << 3 | 2, length);
  }

  /** Writes a number that is not negative. */
  public void number(int field, int value) {
    tagged(field << 3, value);
  }

  private void tagged(int tag, int value) {
    reserve(1 + varintSize(value));
    byte[] into = bytes;
    int at = size;
    into[at++] = (byte) tag;
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      into[at++] = (byte) (rest | 0x80);
    }
    into[at++] = (byte) rest;
    size = at;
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

  protected final void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }
  }

  public int capacity() {
    return bytes.length;
  }

  public void clear() {
    size = 0;
  }

  public byte[] copy() {
    return Arrays.copyOf(bytes, size);
  }

  /** What was written, uncopied if it fills the array. The writer must not be used again. */
  public byte[] finish() {
    return size == bytes.length ? bytes : copy();
  }
}
