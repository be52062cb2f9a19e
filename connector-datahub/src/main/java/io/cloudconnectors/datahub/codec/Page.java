package io.cloudconnectors.datahub.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.core.proto.ProtoWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** The reply to a read, walked record by record without copying. */
public final class Page {
  public static final int NULL_VALUE = -1;

  // The tags of the reply's fields.
  private static final int NEXT_CURSOR = 1 << 3 | 2;
  private static final int RECORD = 4 << 3 | 2;

  // These are the numbers of a record's fields.
  private static final int SEQUENCE = 6 << 3;
  private static final int SYSTEM_TIME = 7 << 3;
  private static final int ATTRIBUTES = 8 << 3 | 2;
  private static final int VALUES = 9 << 3 | 2;

  // These are the numbers of an attribute's fields.
  private static final int NAME = 1 << 3 | 2;
  private static final int VALUE = 2 << 3 | 2;

  private static final int BATCH_HEADER_BYTES = 26;
  private static final int BATCH_MARK =
      ByteBuffer.wrap("DHUB".getBytes(UTF_8)).order(ByteOrder.LITTLE_ENDIAN).getInt();

  private final ProtoReader in;
  @Getter private final String nextCursor;
  @Getter private final int count;
  private int left;
  private int nextField;

  // These describe the current record.
  @Getter private long sequence;
  @Getter private long systemTime;
  @Getter private @Nullable String rowKind;
  @Getter private int valuesEnd;
  private int valuesStart;

  public static byte[] request(String cursor, int limit) {
    ProtoWriter request = Frame.begin(0);
    request.bytes(1, cursor.getBytes(UTF_8));
    request.number(2, limit);
    return Frame.end(request);
  }

  public Page(byte[] frame) throws IOException {
    in = Frame.open(frame);
    nextField = in.at();
    String cursor = null;
    while (in.at() < frame.length) {
      int tag = in.tag();
      if (tag == NEXT_CURSOR) {
        cursor = in.text();
      } else {
        left += tag == RECORD ? 1 : 0;
        in.skip(tag);
      }
    }
    if (cursor == null) {
      throw new IOException("the reply has no cursor");
    }
    nextCursor = cursor;
    count = left;
  }

  public int bytes() {
    return in.bytes().length;
  }

  public boolean hasNext() {
    return left > 0;
  }

  /** Moves to the next record. */
  public void next() {
    left--;
    in.moveTo(nextField);
    for (int tag = in.tag(); tag != RECORD; tag = in.tag()) {
      in.skip(tag);
    }
    nextField = in.enter();
    sequence = 0;
    systemTime = 0;
    rowKind = null;
    valuesStart = 0;
    valuesEnd = 0;
    while (in.at() < nextField) {
      readField(in.tag());
    }
  }

  private void readField(int tag) {
    switch (tag) {
      case SEQUENCE:
        sequence = in.varint();
        break;
      case SYSTEM_TIME:
        systemTime = in.varint();
        break;
      case ATTRIBUTES:
        for (int end = in.enter(); in.at() < end; ) {
          in.tag();
          readAttribute(in.enter());
        }
        break;
      case VALUES:
        valuesEnd = in.enter();
        valuesStart = in.at();
        in.moveTo(valuesEnd);
        break;
      default:
        in.skip(tag);
    }
  }

  private void readAttribute(int end) {
    String name = "";
    String value = "";
    while (in.at() < end) {
      int tag = in.tag();
      if (tag == NAME) {
        name = in.text();
      } else if (tag == VALUE) {
        value = in.text();
      } else {
        in.skip(tag);
      }
    }
    if (name.equals(RowKinds.ATTRIBUTE)) {
      rowKind = value;
    }
  }

  /** A reader at the current record's first value. They run to {@link #valuesEnd}. */
  public ProtoReader values() {
    in.moveTo(valuesStart);
    return in;
  }

  /** Moves to the next value's bytes and returns their end, or moves past a null. */
  public static int enterValue(ProtoReader values) {
    values.tag();
    if (values.enter() == values.at()) {
      return NULL_VALUE;
    }
    values.tag();
    return values.enter();
  }

  /**
   * Whether the record's first value is a whole frame of the batch protocol, which begins with a
   * mark, a version and its length.
   */
  public boolean isUnopenedBatch() {
    if (valuesLength() < BATCH_HEADER_BYTES) {
      return false;
    }
    int length = enterValue(values()) - in.at();
    if (length < BATCH_HEADER_BYTES || in.bytes()[in.at()] != 'D') {
      return false;
    }
    ByteBuffer value = ByteBuffer.wrap(in.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    return value.getInt(in.at()) == BATCH_MARK
        && value.getInt(in.at() + 2 * Integer.BYTES) == length;
  }

  public int valuesLength() {
    return valuesEnd - valuesStart;
  }
}
