package io.cloudconnectors.dynamodb.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TextForm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * An item's key, equal to another exactly when DynamoDB takes the two for one item. Each part is a
 * String, a ByteBuffer, or a canonical number.
 */
@RequiredArgsConstructor
public final class ItemKey {
  private final Object[] parts;

  /** How a field's values become parts. */
  public static Function<Object, Object> partOf(FieldType type) {
    switch (Tag.of(type.storedKind())) {
      case N:
        if (type.timeFormat() != null) {
          TextForm time = TextForm.of(type);
          return value -> Long.valueOf(time.format(value));
        }
        return ItemKey::numberPart;
      case B:
        return value ->
            ByteBuffer.wrap(
                value instanceof ByteBuffer
                    ? TextForm.bytesOf((ByteBuffer) value)
                    : ((byte[]) value).clone());
      default:
        return TextForm.of(type)::format;
    }
  }

  /** The common integers are spared the way through text. */
  private static Object numberPart(Object value) {
    if (value instanceof Long) {
      return value;
    }
    if (value instanceof Integer) {
      return DynamoDbNumbers.whole(value);
    }
    return DynamoDbNumbers.canonical(DynamoDbNumbers.text((Number) value));
  }

  /** Picks the key out of an item, reading from the object's first token to its last. */
  public static ItemKey read(JsonParser json, List<String> names) throws IOException {
    Object[] parts = new Object[names.size()];
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      int index = names.indexOf(name);
      if (json.nextToken() != JsonToken.START_OBJECT || index < 0) {
        json.skipChildren();
        continue;
      }
      Tag tag = Tag.enter(json);
      if (tag == Tag.B) {
        parts[index] = ByteBuffer.wrap(json.getBinaryValue());
      } else if (tag == Tag.N) {
        parts[index] = DynamoDbNumbers.canonical(json.getText());
      } else if (tag == Tag.S && json.hasToken(JsonToken.VALUE_STRING)) {
        parts[index] = json.getText();
      }
      json.skipChildren();
      json.nextToken();
    }
    return new ItemKey(parts);
  }

  /** The key of an item whose attributes have been found. */
  public static ItemKey of(Map<String, RawJson> attributes, List<String> names) throws IOException {
    Object[] parts = new Object[names.size()];
    for (int i = 0; i < parts.length; i++) {
      RawJson part = attributes.get(names.get(i));
      if (part == null) {
        throw new IOException("the reply has an item without its key");
      }
      parts[i] = part.value();
    }
    return new ItemKey(parts);
  }

  /** These bytes are equal exactly when two keys of one table are. */
  public byte[] identity() {
    ProtoWriter out = new ProtoWriter(32);
    for (Object part : parts) {
      out.bytes(
          1,
          part instanceof ByteBuffer
              ? TextForm.bytesOf((ByteBuffer) part)
              : part.toString().getBytes(UTF_8));
    }
    return out.finish();
  }

  /** Whether {@link #read} found every part. */
  public boolean isWhole() {
    return Arrays.stream(parts).allMatch(Objects::nonNull);
  }

  /** Writes the key as an object of attributes. */
  public void write(JsonGenerator json, List<String> names) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < parts.length; i++) {
      json.writeObjectFieldStart(names.get(i));
      if (parts[i] instanceof ByteBuffer) {
        json.writeBinaryField(Tag.B.name(), TextForm.bytesOf((ByteBuffer) parts[i]));
      } else {
        json.writeStringField(
            (parts[i] instanceof String ? Tag.S : Tag.N).name(), parts[i].toString());
      }
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ItemKey && Arrays.equals(parts, ((ItemKey) other).parts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(parts);
  }

  @Override
  public String toString() {
    return show(Arrays.stream(parts));
  }

  /** A key's parts, or the values that were to become them, for a message. */
  public static String show(Stream<@Nullable Object> parts) {
    return parts
        .map(part ->
            Excerpt.of(part instanceof ByteBuffer ? TextForm.bytesOf((ByteBuffer) part) : part))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
