package io.cloudconnectors.testkit;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** A row as text that shows each value's class too, such as {@code Long:7}. */
@Value
public class RecordedRow {
  String tableId;
  RowKind kind;
  List<String> values;

  public static RecordedRow of(SeaTunnelRow row) {
    return new RecordedRow(row.getTableId(), row.getRowKind(), texts(row.getFields()));
  }

  static RecordedRow parse(String line) {
    List<String> parts = Arrays.asList(line.split("\t", -1));
    return new RecordedRow(
        parts.get(0), RowKind.valueOf(parts.get(1)), parts.subList(2, parts.size()));
  }

  String line() {
    return tableId + "\t" + kind + "\t" + String.join("\t", values);
  }

  private static List<String> texts(Object[] values) {
    return Arrays.stream(values).map(RecordedRow::text).collect(Collectors.toList());
  }

  private static String text(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    if (value instanceof Map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
              .sorted()
              .collect(Collectors.joining(", ", "{", "}"));
    }
    return value.getClass().getSimpleName() + ":" + content(value);
  }

  private static String content(Object value) {
    if (value instanceof SeaTunnelRow) {
      return texts(((SeaTunnelRow) value).getFields()).toString();
    }
    if (value instanceof Object[]) {
      return texts((Object[]) value).toString();
    }
    if (value instanceof byte[]) {
      return Arrays.toString((byte[]) value);
    }
    return value
        .toString()
        .replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }
}
