package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.util.Map;

/** Renders a map, list or set without DynamoDB's tags. Numbers keep their digits. */
final class PlainJson {
  private PlainJson() {}

  /** Reads from the value's first token to its last. */
  static String of(JsonParser from, Tag tag) {
    return Json.text(to -> value(from, tag, to));
  }

  /** An object of the attributes that start at these offsets. */
  static String object(byte[] source, Map<String, Integer> starts) {
    return Json.text(to -> {
      to.writeStartObject();
      for (Map.Entry<String, Integer> start : starts.entrySet()) {
        to.writeFieldName(start.getKey());
        try (JsonParser from = Json.parserAt(source, start.getValue())) {
          attribute(from, to);
        }
      }
      to.writeEndObject();
    });
  }

  private static void attribute(JsonParser from, JsonGenerator to) throws IOException {
    value(from, Tag.enter(from), to);
    from.nextToken();
  }

  private static void value(JsonParser from, Tag tag, JsonGenerator to) throws IOException {
    if (tag == Tag.NULL) {
      to.writeNull();
    } else if (tag == Tag.N) {
      to.writeNumber(from.getText());
    } else if (from.currentToken().isScalarValue()) {
      to.copyCurrentEvent(from);
    } else if (tag == Tag.M) {
      to.writeStartObject();
      for (String name = from.nextFieldName(); name != null; name = from.nextFieldName()) {
        to.writeFieldName(name);
        from.nextToken();
        attribute(from, to);
      }
      to.writeEndObject();
    } else {
      Tag member = tag.member();
      to.writeStartArray();
      while (from.nextToken() != JsonToken.END_ARRAY) {
        if (member == null) {
          attribute(from, to);
        } else {
          value(from, member, to);
        }
      }
      to.writeEndArray();
    }
  }
}
