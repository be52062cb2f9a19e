package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.TextForm;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * A row's partition key: the text of its key fields, joined by commas. Two keys with the same text
 * merely share a shard and an order.
 */
final class PartitionKey {
  private final List<Field> fields;
  private final int[] indexes;
  private final TextForm[] forms;

  PartitionKey(List<Field> fields, List<Integer> keyFields) {
    this.fields = fields;
    this.indexes = keyFields.stream().mapToInt(Integer::intValue).toArray();
    this.forms =
        keyFields.stream().map(i -> TextForm.of(fields.get(i).type())).toArray(TextForm[]::new);
  }

  /** Returns null if rows have no key. */
  @Nullable String of(SeaTunnelRow row) {
    if (indexes.length == 0) {
      return null;
    }
    if (indexes.length == 1) {
      return part(row, 0);
    }
    StringJoiner key = new StringJoiner(",");
    for (int i = 0; i < indexes.length; i++) {
      key.add(part(row, i));
    }
    return key.toString();
  }

  private String part(SeaTunnelRow row, int part) {
    Object value = row.getField(indexes[part]);
    if (value == null) {
      return "";
    }
    try {
      // 1.0 and 1.00 are one key.
      return forms[part].format(
          value instanceof BigDecimal ? ((BigDecimal) value).stripTrailingZeros() : value);
    } catch (ClassCastException e) {
      Field field = fields.get(indexes[part]);
      throw field.type().mismatch(value).in(field.name());
    }
  }
}
