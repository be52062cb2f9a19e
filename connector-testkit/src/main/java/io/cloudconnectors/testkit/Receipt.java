package io.cloudconnectors.testkit;

import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** How many rows arrived and when, with a checksum that ignores their order. For one thread. */
@Getter
public final class Receipt {
  private final String id = UUID.randomUUID().toString();
  private long count;
  private long checksum;
  private long firstMillis = Long.MAX_VALUE;
  private long lastMillis;

  public void add(Object[] fields) {
    count++;
    checksum += hash(fields);
    lastMillis = System.currentTimeMillis();
    firstMillis = Math.min(firstMillis, lastMillis);
  }

  private static long hash(@Nullable Object value) {
    if (value == null) {
      return 0;
    }
    // Common classes first: a failed test for an interface is slow.
    if (value instanceof String || value instanceof Number || value instanceof Boolean) {
      return value.hashCode();
    }
    long hash = 1;
    if (value instanceof Object[]) {
      for (Object element : (Object[]) value) {
        hash = mix(hash + hash(element));
      }
    } else if (value instanceof SeaTunnelRow) {
      hash = hash(((SeaTunnelRow) value).getFields());
    } else if (value instanceof Map) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        hash += mix(mix(hash(entry.getKey())) + hash(entry.getValue()));
      }
    } else {
      hash = value instanceof byte[] ? Arrays.hashCode((byte[]) value) : value.hashCode();
    }
    return hash;
  }

  /** Spreads a number's bits, so that sums of mixed numbers rarely collide. */
  public static long mix(long number) {
    long product = number * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 29);
  }

  String line() {
    return count + " " + checksum + " " + firstMillis + " " + lastMillis;
  }

  void addLine(String line) {
    long[] numbers = Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
    count += numbers[0];
    checksum += numbers[1];
    firstMillis = Math.min(firstMillis, numbers[2]);
    lastMillis = Math.max(lastMillis, numbers[3]);
  }
}
