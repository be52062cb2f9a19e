package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.BadValueException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.MapKeys;
import io.cloudconnectors.core.value.Numbers;
import io.cloudconnectors.core.value.TextForm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Reads attributes in DynamoDB JSON as one type's values. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class AttributeReader {
  private final FieldType type;
  private final Body body;

  private interface Body {
    /** Reads from the value's first token to its last. Null says that this tag does not convert. */
    @Nullable Object read(JsonParser json, Tag tag) throws IOException;
  }

  /** Reads an item, or a map, into a row. Attributes that the row has no field for are skipped. */
  public static final class Members {
    private final Map<String, Integer> indexes = new HashMap<>();
    private final AttributeReader[] readers;

    public Members(List<Field> fields) {
      fields.forEach(field -> indexes.put(field.name(), indexes.size()));
      readers = fields.stream().map(field -> of(field.type())).toArray(AttributeReader[]::new);
    }

    /** Reads from the object's first token to its last. */
    public SeaTunnelRow read(JsonParser json) throws IOException {
      @Nullable Object[] values = new Object[readers.length];
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        Integer index = indexes.get(name);
        if (index == null) {
          json.skipChildren();
        } else {
          values[index] = readers[index].readNamed(json, name);
        }
      }
      return new SeaTunnelRow(values);
    }
  }

  private static AttributeReader of(FieldType type) {
    return new AttributeReader(type, body(type));
  }

  private @Nullable Object readNamed(JsonParser json, String name) throws IOException {
    try {
      return read(json);
    } catch (BadValueException e) {
      throw e.in(name);
    }
  }

  private @Nullable Object read(JsonParser json) throws IOException {
    Tag tag = Tag.enter(json);
    Object value = tag == Tag.NULL ? null : convert(json, tag);
    json.nextToken();
    return value;
  }

  private Object convert(JsonParser json, Tag tag) throws IOException {
    Object value = body.read(json, tag);
    if (value == null) {
      throw new BadValueException(
          tag.described() + " cannot be read as " + type + "; a STRING field takes any attribute");
    }
    return value;
  }

  private static Body body(FieldType type) {
    if (type.kind().isNumber()) {
      Numbers.Parser parser = Numbers.parser(type);
      return (json, tag) ->
          tag == Tag.N || tag == Tag.S
              ? parser.parse(json.getTextCharacters(), json.getTextOffset(), json.getTextLength())
              : null;
    }
    switch (type.kind()) {
      case STRING:
        return (json, tag) ->
            json.currentToken().isScalarValue() ? json.getText() : PlainJson.of(json, tag);
      case BYTES:
        return (json, tag) -> tag == Tag.B ? json.getBinaryValue() : null;
      case VECTOR:
        return (json, tag) -> tag == Tag.B ? ByteBuffer.wrap(json.getBinaryValue()) : null;
      case ARRAY:
        return array(type, of(type.element()));
      case MAP:
        return map(TextForm.of(type.key()), of(type.element()));
      case ROW:
        Members members = new Members(type.fields());
        return (json, tag) -> tag == Tag.M ? members.read(json) : null;
      case BOOLEAN:
        Body text = text(TextForm.of(type));
        return (json, tag) ->
            tag == Tag.BOOL ? Boolean.valueOf(json.getBooleanValue()) : text.read(json, tag);
      default:
        return text(TextForm.of(type));
    }
  }

  private static Body text(TextForm form) {
    return (json, tag) -> tag == Tag.S ? form.parse(json.getText()) : null;
  }

  private static Body array(FieldType type, AttributeReader element) {
    return (json, tag) -> {
      Tag member = tag.member();
      if (member == null && tag != Tag.L) {
        return null;
      }
      List<@Nullable Object> items = new ArrayList<>();
      try {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          items.add(member == null ? element.read(json) : element.convert(json, member));
        }
      } catch (BadValueException e) {
        throw e.at(items.size());
      }
      return type.toArray(items);
    };
  }

  private static Body map(TextForm key, AttributeReader element) {
    return (json, tag) -> {
      if (tag != Tag.M) {
        return null;
      }
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        MapKeys.put(map, key, name, element.readNamed(json, name));
      }
      return map;
    };
  }
}
