package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.MapKeys;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.core.value.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Writes one type's values as DynamoDB JSON. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class AttributeWriter {
  private static final int MAX_DEPTH = 32;
  private static final int LONG_TEXT = 256;
  private static final SerializedString NULL = new SerializedString(Tag.NULL.name());

  // Sizes as DynamoDB counts them. A number's is only known to be at least 1, so near the limit
  // it is the service that decides.
  private static final int SMALLEST_VALUE = 1;
  private static final int CONTAINER = 3;
  private static final int MEMBER = 1;

  private final FieldType type;
  private final SerializedString tag;
  private final Body body;

  private interface Body {
    void write(ItemOutput out, Object value) throws IOException;
  }

  /** A named attribute of an item or a map. */
  public static final class Member {
    private final SerializedString name;
    private final int nameBytes;
    private final AttributeWriter writer;

    public Member(Field field) {
      this(field, of(field.type(), 1));
    }

    /** An ARRAY of strings, numbers or binaries as a set. It must not be empty. */
    public static Member set(Field field) {
      FieldType element = field.type().element();
      String tag = Tag.of(element.kind()).name() + "S";
      return new Member(
          field,
          new AttributeWriter(
              field.type(),
              new SerializedString(tag),
              distinct(of(element, 1), ItemKey.partOf(element))));
    }

    /** A FLOAT_VECTOR as a list of numbers, which is what a vector index takes. */
    public static Member numbers(Field field) {
      Body list = list(of(field.type().element(), 2));
      return new Member(
          field,
          new AttributeWriter(
              field.type(),
              new SerializedString(Tag.L.name()),
              (out, value) -> list.write(out, floatsOf((ByteBuffer) value))));
    }

    private Member(Field field, AttributeWriter writer) {
      name = new SerializedString(field.name());
      nameBytes = Utf8.length(field.name());
      this.writer = writer;
    }

    public void write(ItemOutput out, @Nullable Object value) throws IOException {
      writeAs(name, out, value);
    }

    public void writeAs(SerializedString alias, ItemOutput out, @Nullable Object value)
        throws IOException {
      try {
        out.count(nameBytes);
        out.json().writeFieldName(alias);
        writer.write(out, value);
      } catch (BadValueException e) {
        throw e.in(name.getValue());
      }
    }
  }

  private static AttributeWriter of(FieldType type, int depth) {
    return new AttributeWriter(
        type,
        new SerializedString(Tag.of(type.storedKind()).name()),
        depth > MAX_DEPTH ? (out, value) -> checkDepth(depth) : body(type, depth));
  }

  private void write(ItemOutput out, @Nullable Object value) throws IOException {
    JsonGenerator json = out.json();
    json.writeStartObject();
    if (value == null) {
      out.count(SMALLEST_VALUE);
      json.writeFieldName(NULL);
      json.writeBoolean(true);
    } else {
      json.writeFieldName(tag);
      try {
        body.write(out, value);
      } catch (ClassCastException e) {
        throw type.mismatch(value);
      }
    }
    json.writeEndObject();
  }

  private static Body body(FieldType type, int depth) {
    switch (type.kind()) {
      case BOOLEAN:
        return small((out, value) -> out.json().writeBoolean((Boolean) value));
      case TINYINT:
      case SMALLINT:
      case INT:
      case BIGINT:
        return small((out, value) -> out.json().writeNumber(DynamoDbNumbers.whole(value)));
      case FLOAT:
      case DOUBLE:
      case DECIMAL:
        return small((out, value) -> out.json().writeString(DynamoDbNumbers.text((Number) value)));
      case BYTES:
        return (out, value) -> binary(out, (byte[]) value);
      case VECTOR:
        return (out, value) -> binary(out, TextForm.bytesOf((ByteBuffer) value));
      case ARRAY:
        return list(of(type.element(), depth + 1));
      case MAP:
        return map(TextForm.of(type.key()), of(type.element(), depth + 1));
      case ROW:
        return row(
            type.fields().stream()
                .map(field -> new Member(field, of(field.type(), depth + 1)))
                .toArray(Member[]::new));
      case STRING:
        return (out, value) -> string(out, (String) value);
      default:
        TextForm form = TextForm.of(type);
        return (out, value) -> string(out, form.format(value));
    }
  }

  private static Body small(Body body) {
    return (out, value) -> {
      out.count(SMALLEST_VALUE);
      body.write(out, value);
    };
  }

  static void string(ItemOutput out, String text) throws IOException {
    if (text.length() < LONG_TEXT || text.length() > ItemOutput.MAX_ITEM_BYTES) {
      out.count(Utf8.length(text));
      out.json().writeString(text);
    } else {
      // The JDK encodes in bulk, where Jackson goes char by char.
      byte[] bytes = Utf8.encode(text);
      out.count(bytes.length);
      out.json().writeUTF8String(bytes, 0, bytes.length);
    }
  }

  static void binary(ItemOutput out, byte[] bytes) throws IOException {
    out.count(bytes.length);
    out.json().writeBinary(bytes);
  }

  private static Body list(AttributeWriter element) {
    return (out, value) -> {
      Object[] items = (Object[]) value;
      out.count(CONTAINER + MEMBER * items.length);
      out.json().writeStartArray();
      for (int i = 0; i < items.length; i++) {
        try {
          element.write(out, items[i]);
        } catch (BadValueException e) {
          throw e.at(i);
        }
      }
      out.json().writeEndArray();
    };
  }

  private static Float[] floatsOf(ByteBuffer vector) {
    if (vector.limit() % Float.BYTES != 0) {
      throw new BadValueException(vector.limit() + " bytes are no whole number of floats");
    }
    FloatBuffer numbers = ByteBuffer.wrap(TextForm.bytesOf(vector)).asFloatBuffer();
    Float[] floats = new Float[numbers.limit()];
    Arrays.setAll(floats, numbers::get);
    return floats;
  }

  /** The service rejects a set in which two members are equal by its own rules. */
  private static Body distinct(AttributeWriter element, Function<Object, Object> identity) {
    return (out, value) -> {
      Set<Object> seen = new HashSet<>();
      out.json().writeStartArray();
      for (Object member : (Object[]) value) {
        if (member == null) {
          throw new BadValueException("a set cannot hold a null");
        }
        if (seen.add(identity.apply(member))) {
          element.body.write(out, member);
        }
      }
      out.json().writeEndArray();
    };
  }

  private static Body map(TextForm key, AttributeWriter element) {
    return (out, value) -> {
      out.count(CONTAINER);
      out.json().writeStartObject();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        String name = MapKeys.name(key, entry.getKey());
        try {
          out.count(MEMBER + Utf8.length(name));
          out.json().writeFieldName(name);
          element.write(out, entry.getValue());
        } catch (BadValueException e) {
          throw e.in(name);
        }
      }
      out.json().writeEndObject();
    };
  }

  private static Body row(Member[] members) {
    return (out, value) -> {
      out.count(CONTAINER + MEMBER * members.length);
      out.json().writeStartObject();
      for (int i = 0; i < members.length; i++) {
        members[i].write(out, ((SeaTunnelRow) value).getField(i));
      }
      out.json().writeEndObject();
    };
  }

  static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new BadValueException("the value is nested deeper than DynamoDB's limit of 32 levels");
    }
  }
}
