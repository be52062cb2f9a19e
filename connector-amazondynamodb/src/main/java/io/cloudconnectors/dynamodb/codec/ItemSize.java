package io.cloudconnectors.dynamodb.codec;

import io.cloudconnectors.core.value.Utf8;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;

/**
 * An item's size as DynamoDB bills it, by the rules of its guide's page "Item sizes and formats".
 */
public final class ItemSize {
  public static final int MAX_BYTES = ItemOutput.MAX_ITEM_BYTES;
  private static final int CONTAINER = 3;

  private ItemSize() {}

  public static int of(String name, RawJson attribute) throws IOException {
    return Utf8.length(name) + of(attribute);
  }

  private static int of(RawJson attribute) throws IOException {
    Map<String, RawJson> parts = attribute.parts();
    if (parts == null) {
      return ofValue(attribute.value());
    }
    boolean named = attribute.tag() == Tag.M;
    int size = CONTAINER;
    for (Map.Entry<String, RawJson> part : parts.entrySet()) {
      size += 1 + of(named ? part.getKey() : "", part.getValue());
    }
    return size;
  }

  private static int ofValue(Object value) {
    if (value instanceof Set) {
      return ((Set<?>) value).stream().mapToInt(ItemSize::ofValue).sum();
    }
    if (value instanceof Number) {
      return 1 + (new BigDecimal(value.toString()).stripTrailingZeros().precision() + 1) / 2;
    }
    if (value instanceof String) {
      return Utf8.length((String) value);
    }
    return value instanceof ByteBuffer ? ((ByteBuffer) value).remaining() : 1;
  }
}
