package io.cloudconnectors.dynamodb.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.codec.SampledType;
import io.cloudconnectors.dynamodb.codec.Tag;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/** Infers a schema from some of the items that a job will read. */
@Slf4j
@RequiredArgsConstructor
abstract class Sample {

  private static final int MAX_FIELDS = 4096;

  @Getter private final DynamoDbSourceSettings settings;
  private final SampledType item = new SampledType();
  @Getter private int taken;

  /** Whether the sample has seen every item that the job will read. */
  @Getter private boolean whole;

  /** The {@code schema} block of a job, with the keys first. */
  Map<String, Object> schema(Map<String, Tag> keys) {
    whole = take();
    Map<String, Object> fields = new LinkedHashMap<>();
    keys.forEach((name, tag) -> fields.put(name, unseenKeyType(tag)));
    fields.putAll(item.attributes());
    if (fields.isEmpty()) {
      throw settings.invalid(
          "no item of " + settings.address() + " was found to infer a schema from; give a schema");
    }
    return schemaOf(fields);
  }

  /** Logs, and returns, the options that give a job the same fields without a sample. */
  String announce(Map<String, Object> schema, @Nullable String extras) {
    String options =
        (extras == null
                ? ""
                : "extra_attributes_column = " + Json.text(json -> json.writeString(extras)) + ", ")
            + "schema = "
            + Json.text(json -> write(json, schema));
    log.info(
        "Inferred the schema of {} from {} items. To keep it, add this to the job: {}",
        settings.address(),
        taken,
        options);
    return options;
  }

  List<String> attributesWith(FieldHint hint) {
    return item.attributesWith(hint);
  }

  private static String unseenKeyType(Tag tag) {
    if (tag == Tag.N) {
      return "bigint";
    }
    return tag == Tag.B ? "bytes" : "string";
  }

  /** Where a name cannot be a key of {@code fields}, the schema lists {@code columns}. */
  private static Map<String, Object> schemaOf(Map<String, Object> fields) {
    if (fields.keySet().stream().allMatch(SampledType::isPlain)) {
      return Collections.singletonMap("fields", fields);
    }
    List<Map<String, Object>> columns = new ArrayList<>();
    fields.forEach((name, type) -> {
      Map<String, Object> column = new LinkedHashMap<>();
      column.put("name", name);
      column.put("type", type);
      columns.add(column);
    });
    return Collections.singletonMap("columns", columns);
  }

  /** Shows items to {@link #add}, and returns whether those were all. */
  abstract boolean take();

  /** Takes in an item, from its first token to its last. */
  final void add(JsonParser json) throws IOException {
    item.addItem(json);
    taken++;
    if (item.attributeNames().size() > MAX_FIELDS) {
      throw settings.invalid(
          settings.address()
              + " has more than "
              + MAX_FIELDS
              + " different attributes; give a schema, or set item_column");
    }
  }

  private static void write(JsonGenerator json, Object declaration) throws IOException {
    if (declaration instanceof Map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : ((Map<?, ?>) declaration).entrySet()) {
        json.writeFieldName(member.getKey().toString());
        write(json, member.getValue());
      }
      json.writeEndObject();
    } else if (declaration instanceof List) {
      json.writeStartArray();
      for (Object element : (List<?>) declaration) {
        write(json, element);
      }
      json.writeEndArray();
    } else {
      json.writeString(declaration.toString());
    }
  }
}
