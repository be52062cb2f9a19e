package io.cloudconnectors.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.seatunnel.api.table.catalog.SeaTunnelDataTypeConvertorUtil;
import org.apache.seatunnel.api.table.type.MapType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/**
 * A type as JSON, for dead letters. A scalar is its name as a job spells it. The others are
 * {"array": type}, {"map": [key, value]} and {"row": {name: type}}.
 */
public final class TypeJson {
  private TypeJson() {}

  /** Writes an object with a member for each field. */
  public static void write(JsonGenerator json, List<Field> fields) throws IOException {
    json.writeStartObject();
    for (Field field : fields) {
      json.writeFieldName(field.name());
      write(json, field.type());
    }
    json.writeEndObject();
  }

  private static void write(JsonGenerator json, FieldType type) throws IOException {
    if (!type.kind().isNested()) {
      String vector = type.isFloatVector() ? "float_vector" : "binary_vector";
      json.writeString(
          type.kind() == FieldType.Kind.VECTOR ? vector : type.toString().toLowerCase(Locale.ROOT));
      return;
    }
    json.writeStartObject();
    json.writeFieldName(type.kind().name().toLowerCase(Locale.ROOT));
    if (type.kind() == FieldType.Kind.ROW) {
      write(json, type.fields());
    } else if (type.kind() == FieldType.Kind.ARRAY) {
      write(json, type.element());
    } else {
      json.writeStartArray();
      write(json, type.key());
      write(json, type.element());
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  /** Reads such an object, from its first token to its last. */
  public static Map<String, SeaTunnelDataType<?>> readFields(JsonParser json) throws IOException {
    Map<String, SeaTunnelDataType<?>> fields = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      fields.put(name, readNext(json));
    }
    return fields;
  }

  private static SeaTunnelDataType<?> readNext(JsonParser json) throws IOException {
    if (json.nextToken() != JsonToken.START_OBJECT) {
      try {
        return SeaTunnelDataTypeConvertorUtil.deserializeSeaTunnelDataType("", json.getText());
      } catch (RuntimeException e) {
        throw unknown(json.getText());
      }
    }
    SeaTunnelDataType<?> type = readNested(String.valueOf(json.nextFieldName()), json);
    json.nextToken();
    return type;
  }

  private static SeaTunnelDataType<?> readNested(String kind, JsonParser json) throws IOException {
    if (kind.equals("array")) {
      SeaTunnelDataType<?> element = readNext(json);
      SeaTunnelDataType<?> array =
          EngineFeatures.arrayOf(FieldType.of(element).arrayClass(), element);
      if (array == null) {
        throw unknown("array of " + element);
      }
      return array;
    }
    json.nextToken();
    if (kind.equals("row")) {
      Map<String, SeaTunnelDataType<?>> members = readFields(json);
      return new SeaTunnelRowType(
          members.keySet().toArray(new String[0]),
          members.values().toArray(new SeaTunnelDataType<?>[0]));
    }
    if (!kind.equals("map")) {
      throw unknown(kind);
    }
    SeaTunnelDataType<?> map = new MapType<>(readNext(json), readNext(json));
    json.nextToken();
    return map;
  }

  private static BadValueException unknown(String type) {
    return new BadValueException("this SeaTunnel has no type " + Excerpt.quoted(type));
  }
}
