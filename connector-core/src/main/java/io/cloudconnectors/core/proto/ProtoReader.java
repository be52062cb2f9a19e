package io.cloudconnectors.core.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import lombok.Getter;

/** Walks through protobuf in place. */
public final class ProtoReader {
  @Getter private final byte[] bytes;
  @Getter private int at;

  public ProtoReader(byte[] bytes, int at) {
    this.bytes = bytes;
    this.at = at;
  }

  public long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** The field's number times 8, plus its wire type. */
  public int tag() {
    return (int) varint();
  }

  /** Reads a field's length, and returns where its content ends. */
  public int enter() {
    long length = varint();
    if (length < 0 || length > bytes.length - at) {
      throw malformed();
    }
    return at + (int) length;
  }

  public void moveTo(int index) {
    at = index;
  }

  public String text() {
    int end = enter();
    String text = new String(bytes, at, end - at, UTF_8);
    at = end;
    return text;
  }

  public void skip(int tag) {
    switch (tag & 7) {
      case 0:
        varint();
        break;
      case 1:
        at += Long.BYTES;
        break;
      case 2:
        at = enter();
        break;
      case 5:
        at += Integer.BYTES;
        break;
      default:
        throw malformed();
    }
  }

  private static IllegalStateException malformed() {
    return new IllegalStateException("the reply is not valid protobuf");
  }
}
