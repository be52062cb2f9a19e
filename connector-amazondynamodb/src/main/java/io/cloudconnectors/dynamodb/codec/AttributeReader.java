package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.LetterCase;
import io.cloudconnectors.core.value.MapKeys;
import io.cloudconnectors.core.value.Numbers;
import io.cloudconnectors.core.value.TextForm;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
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
final class AttributeReader {
  private final FieldType type;
  private final Body body;

  /** How closely a value must match its field. */
  enum Fit {
    /** Attributes and members that have no field are skipped. */
    LOOSE,
    /** Attributes and members that have no field are refused. */
    WHOLE,
    /** This is like WHOLE, but text in a numeric or BOOLEAN field is refused too. */
    EXACT
  }

  private interface Body {
    /** Reads from the value's first token to its last. Null says that this tag does not convert. */
    @Nullable Object read(JsonParser json, Tag tag) throws IOException;
  }

  /** Reads an item, or a map, into a row. */
  static final class Members {
    private final Map<String, Integer> indexes = new HashMap<>();
    private final AttributeReader[] readers;

    private final LetterCase cases;
    private final Fit fit;

    Members(List<Field> fields) {
      this(fields, Fit.LOOSE);
    }

    Members(List<Field> fields, Fit fit) {
      this.fit = fit;
      cases = new LetterCase(Field.names(fields));
      fields.forEach(field -> indexes.put(field.name(), indexes.size()));
      readers = fields.stream().map(field -> of(field.type(), fit)).toArray(AttributeReader[]::new);
    }

    /** Reads from the object's first token to its last. */
    SeaTunnelRow read(JsonParser json) throws IOException {
      @Nullable Object[] values = new Object[readers.length];
      List<String> resembling = null;
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        if (!readMember(json, name, values) && cases.resemblesField(name)) {
          resembling = resembling == null ? new ArrayList<>() : resembling;
          resembling.add(name);
        }
      }
      if (resembling != null) {
        resembling.forEach(name -> cases.requireOwnValue(name, values));
      }
      return new SeaTunnelRow(values);
    }

    /** Reads from the attribute's first token to its last, and returns whether it has a field. */
    boolean readMember(JsonParser json, String name, @Nullable Object[] values) throws IOException {
      Integer index = indexes.get(name);
      if (index != null) {
        values[index] = readers[index].readNamed(json, name);
      } else if (fit == Fit.LOOSE) {
        json.skipChildren();
      } else {
        throw new BadValueException("the schema has no such field").in(name);
      }
      return index != null;
    }
  }

  private static AttributeReader of(FieldType type, Fit fit) {
    return new AttributeReader(type, body(type, fit));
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

  private static Body body(FieldType type, Fit fit) {
    boolean takesText = fit != Fit.EXACT;
    if (type.kind().isNumber()) {
      Numbers.Parser parser = Numbers.parser(type);
      return (json, tag) ->
          tag == Tag.N || (tag == Tag.S && takesText)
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
        Body list = type.isFloatVector() ? floats(of(type.element(), fit)) : (json, tag) -> null;
        return (json, tag) ->
            tag == Tag.B ? ByteBuffer.wrap(json.getBinaryValue()) : list.read(json, tag);
      case ARRAY:
        return array(type, of(type.element(), fit));
      case MAP:
        return map(TextForm.of(type.key()), of(type.element(), fit));
      case ROW:
        Members members = new Members(type.fields(), fit);
        return (json, tag) -> tag == Tag.M ? members.read(json) : null;
      case BOOLEAN:
        Body text = takesText ? text(TextForm.of(type)) : (json, tag) -> null;
        return (json, tag) ->
            tag == Tag.BOOL ? Boolean.valueOf(json.getBooleanValue()) : text.read(json, tag);
      default:
        TextForm form = TextForm.of(type);
        boolean number = type.storedKind().isNumber();
        return (json, tag) ->
            tag == Tag.S || (tag == Tag.N && number) ? form.parse(json.getText()) : null;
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

  /** Reads the form of a vector that a vector index takes. */
  private static Body floats(AttributeReader element) {
    return (json, tag) -> {
      if (tag != Tag.L) {
        return null;
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      try {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          Object number = element.read(json);
          if (number == null) {
            throw new BadValueException("a vector cannot hold a null");
          }
          out.writeFloat((Float) number);
        }
      } catch (BadValueException e) {
        throw e.at(bytes.size() / Float.BYTES);
      }
      return ByteBuffer.wrap(bytes.toByteArray());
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
