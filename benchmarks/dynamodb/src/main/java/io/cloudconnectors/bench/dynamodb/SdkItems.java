package io.cloudconnectors.bench.dynamodb;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.MapType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Rows to and from the SDK's objects, as the user of a peer has to convert them. */
final class SdkItems {
  private SdkItems() {}

  static Map<String, AttributeValue> item(SeaTunnelRowType type, SeaTunnelRow row) {
    Map<String, AttributeValue> item = new HashMap<>(2 * row.getArity());
    for (int i = 0; i < row.getArity(); i++) {
      item.put(type.getFieldName(i), attribute(type.getFieldType(i), row.getField(i)));
    }
    return item;
  }

  private static AttributeValue attribute(SeaTunnelDataType<?> type, Object value) {
    return switch (type.getSqlType()) {
      case STRING -> AttributeValue.fromS((String) value);
      case BOOLEAN -> AttributeValue.fromBool((Boolean) value);
      case ROW -> AttributeValue.fromM(item((SeaTunnelRowType) type, (SeaTunnelRow) value));
      case ARRAY ->
          AttributeValue.fromL(
              Arrays.stream((Object[]) value).map(e -> attribute(element(type), e)).toList());
      case MAP -> {
        Map<String, AttributeValue> entries = new HashMap<>();
        ((Map<?, ?>) value).forEach((k, v) -> entries.put((String) k, attribute(element(type), v)));
        yield AttributeValue.fromM(entries);
      }
      default -> AttributeValue.fromN(value.toString());
    };
  }

  static Object[] fields(SeaTunnelRowType type, Map<String, AttributeValue> item) {
    Object[] fields = new Object[type.getTotalFields()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] =
          value(type.getFieldType(i), Objects.requireNonNull(item.get(type.getFieldName(i))));
    }
    return fields;
  }

  private static Object value(SeaTunnelDataType<?> type, AttributeValue attribute) {
    return switch (type.getSqlType()) {
      case BOOLEAN -> attribute.bool();
      case INT -> Integer.valueOf(attribute.n());
      case BIGINT -> Long.valueOf(attribute.n());
      case DOUBLE -> Double.valueOf(attribute.n());
      case ROW -> new SeaTunnelRow(fields((SeaTunnelRowType) type, attribute.m()));
      case ARRAY -> attribute.l().stream().map(e -> value(element(type), e)).toArray();
      case MAP -> {
        Map<String, Object> entries = new HashMap<>();
        attribute.m().forEach((k, v) -> entries.put(k, value(element(type), v)));
        yield entries;
      }
      default -> attribute.s();
    };
  }

  static SeaTunnelDataType<?> element(SeaTunnelDataType<?> type) {
    return type instanceof MapType<?, ?> map
        ? map.getValueType()
        : ((ArrayType<?, ?>) type).getElementType();
  }
}
