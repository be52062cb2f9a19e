package io.cloudconnectors.bench.dynamodb;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A generated row as DynamoDB JSON. Generated text needs no escapes. */
final class ItemJson {
  private final StringBuilder json = new StringBuilder(256);
  private int size;

  ItemJson(SeaTunnelRowType type, SeaTunnelRow row) {
    attributes(type, row);
  }

  byte[] bytes() {
    return json.toString().getBytes(StandardCharsets.UTF_8);
  }

  /** The item's size as DynamoDB counts it towards a page. */
  int size() {
    return size;
  }

  private void attributes(SeaTunnelRowType type, SeaTunnelRow row) {
    json.append('{');
    for (int i = 0; i < row.getArity(); i++) {
      name(type.getFieldName(i));
      value(type.getFieldType(i), row.getField(i));
    }
    close("}");
  }

  private void name(String name) {
    json.append('"').append(name).append("\":");
    size += name.length();
  }

  private void value(SeaTunnelDataType<?> type, Object value) {
    switch (value) {
      case String text -> {
        json.append("{\"S\":\"").append(text).append('"');
        size += text.length();
      }
      case Number _ -> {
        String digits = value.toString();
        json.append("{\"N\":\"").append(digits).append('"');
        size += (digits.length() + 1) / 2 + 1;
      }
      case Boolean _ -> {
        json.append("{\"BOOL\":").append(value);
        size++;
      }
      case Object[] elements -> {
        json.append("{\"L\":[");
        for (Object element : elements) {
          value(type, element);
        }
        close("]");
      }
      case SeaTunnelRow row -> {
        json.append("{\"M\":");
        attributes((SeaTunnelRowType) type, row);
      }
      default -> {
        json.append("{\"M\":{");
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          name(entry.getKey().toString());
          value(type, entry.getValue());
        }
        close("}");
      }
    }
    json.append("},");
  }

  /** Puts a bracket in place of the last comma. */
  private void close(String bracket) {
    json.replace(json.length() - 1, json.length(), bracket);
  }
}
