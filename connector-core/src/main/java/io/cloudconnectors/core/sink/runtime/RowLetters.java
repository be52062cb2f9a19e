package io.cloudconnectors.core.sink.runtime;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.JsonForm;
import io.cloudconnectors.core.value.TypeJson;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Writes one upstream table's rows into dead letters. */
final class RowLetters {
  private final Upstream upstream;
  private final List<JsonForm> forms;

  RowLetters(Upstream upstream) {
    this.upstream = upstream;
    this.forms =
        upstream.fields().stream()
            .map(field -> JsonForm.of(field.type()))
            .collect(Collectors.toList());
  }

  Json.Content of(SeaTunnelRow row) {
    return json -> {
      json.writeStringField("table", upstream.name());
      json.writeStringField("kind", row.getRowKind().name());
      json.writeObjectFieldStart("row");
      for (int i = 0; i < forms.size(); i++) {
        json.writeFieldName(upstream.fields().get(i).name());
        writeField(json, forms.get(i), row.getField(i));
      }
      json.writeEndObject();
      writeTable(json);
    };
  }

  /**
   * Each letter says all that a replay must know of its table, so that users can sort and join the
   * lines.
   */
  private void writeTable(JsonGenerator json) throws IOException {
    json.writeFieldName("types");
    TypeJson.write(json, upstream.fields());
    json.writeArrayFieldStart("key");
    for (String name : upstream.primaryKey()) {
      json.writeString(name);
    }
    json.writeEndArray();
    json.writeStringField("path", upstream.path().toString());
    json.writeObjectFieldStart("notes");
    for (Map.Entry<String, String> note : new TreeMap<>(upstream.notes()).entrySet()) {
      json.writeStringField(note.getKey(), note.getValue());
    }
    json.writeEndObject();
  }

  /** The value that makes the row bad may have no JSON form either; it is then kept as text. */
  private static void writeField(JsonGenerator json, JsonForm form, @Nullable Object value)
      throws IOException {
    try {
      json.writeRawValue(value == null ? "null" : form.format(value));
    } catch (BadValueException e) {
      String listed = Arrays.deepToString(new Object[] {value});
      json.writeString(listed.substring(1, listed.length() - 1));
    }
  }
}
