package io.cloudconnectors.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * One type's values as plain JSON and back, without loss. A ROW or MAP is an object, and whatever
 * JSON has no form for is a string in its {@link TextForm}.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class JsonForm {
  private final FieldType type;
  private final Writer writer;
  private final Reader reader;

  private interface Writer {
    void write(JsonGenerator json, Object value) throws IOException;
  }

  private interface Reader {
    Object read(JsonParser json) throws IOException;
  }

  public static JsonForm of(FieldType type) {
    return of(type, TextForm::of);
  }

  /**
   * The same, but a DECIMAL is read with the decimal places that it was written with, which can be
   * part of a key.
   */
  public static JsonForm keepingScales(FieldType type) {
    return of(type, TextForm::keepingScale);
  }

  private static JsonForm of(FieldType type, Function<FieldType, TextForm> scalars) {
    switch (type.kind()) {
      case ARRAY:
        return array(type, of(type.element(), scalars));
      case MAP:
        return map(type, scalars.apply(type.key()), of(type.element(), scalars));
      case ROW:
        return row(type, scalars);
      default:
        return scalar(type, scalars.apply(type));
    }
  }

  public String format(Object value) {
    return Json.text(json -> write(json, value));
  }

  public Object parse(String text) {
    try (JsonParser json = Json.FACTORY.createParser(text)) {
      Object value = json.nextToken() == null ? null : read(json);
      if (value == null || json.nextToken() != null) {
        throw new BadValueException(Excerpt.quoted(text) + " is not one " + type + " as JSON");
      }
      return value;
    } catch (IOException e) {
      throw Json.unreadable(text, e);
    } catch (UncheckedIOException e) {
      throw Json.unreadable(text, e.getCause());
    }
  }

  public void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
      return;
    }
    try {
      writer.write(json, value);
    } catch (ClassCastException e) {
      throw type.mismatch(value);
    }
  }

  /** Reads the value that begins at the current token, and stops on its last. */
  public @Nullable Object read(JsonParser json) throws IOException {
    return json.hasToken(JsonToken.VALUE_NULL) ? null : reader.read(json);
  }

  private static JsonForm scalar(FieldType type, TextForm form) {
    Writer writer;
    if (type.kind() == FieldType.Kind.BOOLEAN) {
      writer = (json, value) -> json.writeBoolean((Boolean) value);
    } else if (type.kind().isNumber()) {
      writer = (json, value) -> writeNumber(json, form.format(value));
    } else {
      writer = (json, value) -> json.writeString(form.format(value));
    }
    return new JsonForm(
        type,
        writer,
        json -> {
          if (json.currentToken().isScalarValue()) {
            return form.parse(json.getText());
          }
          require(type.kind() == FieldType.Kind.STRING, type);
          return Json.text(copy -> copyExactly(json, copy));
        });
  }

  /** JSON has no NaN or Infinity. */
  private static void writeNumber(JsonGenerator json, String number) throws IOException {
    if (Character.isDigit(number.charAt(number.length() - 1))) {
      json.writeNumber(number);
    } else {
      json.writeString(number);
    }
  }

  private static void copyExactly(JsonParser from, JsonGenerator to) throws IOException {
    int depth = 0;
    do {
      JsonToken token = from.currentToken();
      if (token.isNumeric()) {
        to.writeNumber(from.getText());
      } else {
        to.copyCurrentEvent(from);
      }
      depth += (token.isStructStart() ? 1 : 0) - (token.isStructEnd() ? 1 : 0);
    } while (depth > 0 && from.nextToken() != null);
  }

  private static JsonForm array(FieldType type, JsonForm element) {
    return new JsonForm(
        type,
        (json, value) -> {
          json.writeStartArray();
          for (Object item : (Object[]) value) {
            element.write(json, item);
          }
          json.writeEndArray();
        },
        json -> {
          require(json.isExpectedStartArrayToken(), type);
          List<@Nullable Object> items = new ArrayList<>();
          try {
            while (json.nextToken() != JsonToken.END_ARRAY) {
              items.add(element.read(json));
            }
          } catch (BadValueException e) {
            throw e.at(items.size());
          }
          return type.toArray(items);
        });
  }

  private static JsonForm map(FieldType type, TextForm key, JsonForm element) {
    return new JsonForm(
        type,
        (json, value) -> {
          json.writeStartObject();
          for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            element.writeMember(json, MapKeys.name(key, entry.getKey()), entry.getValue());
          }
          json.writeEndObject();
        },
        json -> {
          require(json.isExpectedStartObjectToken(), type);
          Map<Object, @Nullable Object> map = new LinkedHashMap<>();
          for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            MapKeys.put(map, key, name, element.readMember(json, name));
          }
          return map;
        });
  }

  private static JsonForm row(FieldType type, Function<FieldType, TextForm> scalars) {
    List<String> names = Field.names(type.fields());
    List<JsonForm> members =
        type.fields().stream().map(field -> of(field.type(), scalars)).collect(Collectors.toList());
    Map<String, Integer> indexes =
        IntStream.range(0, names.size()).boxed().collect(Collectors.toMap(names::get, i -> i));
    LetterCase cases = new LetterCase(names);
    return new JsonForm(
        type,
        (json, value) -> {
          json.writeStartObject();
          for (int i = 0; i < names.size(); i++) {
            members.get(i).writeMember(json, names.get(i), ((SeaTunnelRow) value).getField(i));
          }
          json.writeEndObject();
        },
        json -> {
          require(json.isExpectedStartObjectToken(), type);
          SeaTunnelRow row = new SeaTunnelRow(names.size());
          List<String> resembling = new ArrayList<>();
          for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Integer index = indexes.get(name);
            if (index == null) {
              if (cases.resemblesField(name)) {
                resembling.add(name);
              }
              json.nextToken();
              json.skipChildren();
            } else {
              row.setField(index, members.get(index).readMember(json, name));
            }
          }
          resembling.forEach(name -> cases.requireOwnValue(name, row.getFields()));
          return row;
        });
  }

  private void writeMember(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    json.writeFieldName(name);
    try {
      write(json, value);
    } catch (BadValueException e) {
      throw e.in(name);
    }
  }

  private @Nullable Object readMember(JsonParser json, String name) throws IOException {
    json.nextToken();
    try {
      return read(json);
    } catch (BadValueException e) {
      throw e.in(name);
    }
  }

  private static void require(boolean fits, FieldType type) {
    if (!fits) {
      throw new BadValueException("the JSON value does not have the shape of " + type);
    }
  }
}
