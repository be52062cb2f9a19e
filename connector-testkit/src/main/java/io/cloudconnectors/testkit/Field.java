package io.cloudconnectors.testkit;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.DecimalType;
import org.apache.seatunnel.api.table.type.LocalTimeType;
import org.apache.seatunnel.api.table.type.MapType;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/**
 * A generated field. Its values are made once and then taken in turn, so that a benchmark measures
 * the connector and not the generator.
 */
final class Field {
  private static final SeaTunnelRowType ADDRESS =
      new SeaTunnelRowType(
          new String[] {"city", "zip"},
          new SeaTunnelDataType<?>[] {BasicType.STRING_TYPE, BasicType.INT_TYPE});
  private static final MapType<String, Integer> COUNTS =
      new MapType<>(BasicType.STRING_TYPE, BasicType.INT_TYPE);

  final String name;
  final SeaTunnelDataType<?> type;
  private final @Nullable Object[] values;

  private Field(String name, SeaTunnelDataType<?> type, @Nullable Object... values) {
    this.name = name;
    this.type = type;
    this.values = values;
  }

  @Nullable Object value(long row) {
    return values[(int) (row % values.length)];
  }

  static List<Field> payload(int length) {
    return Collections.singletonList(
        drawn("payload", BasicType.STRING_TYPE, 101, random -> text(random, length)));
  }

  static List<Field> small(int count) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      // Pools of different sizes, so that no two rows are alike.
      fields.add(small("f" + (i + 2), i % 8, 1009 + 2 * i));
    }
    return fields;
  }

  private static Field small(String name, int kind, int pool) {
    switch (kind) {
      case 0:
      case 1:
        return drawn(name, BasicType.INT_TYPE, pool, random -> random.nextInt(1_000_000));
      case 2:
        return drawn(name, BasicType.LONG_TYPE, pool, random -> random.nextLong() >>> 23);
      case 3:
        return drawn(
            name, BasicType.DOUBLE_TYPE, pool, random -> (100 + random.nextInt(100_000)) / 100.0);
      case 4:
        return drawn(name, BasicType.BOOLEAN_TYPE, pool, Random::nextBoolean);
      default:
        return drawn(name, BasicType.STRING_TYPE, pool, random -> text(random, 4 * kind - 12));
    }
  }

  static List<Field> nested() {
    return Arrays.asList(
        drawn(
            "tags",
            ArrayType.STRING_ARRAY_TYPE,
            1009,
            random -> new String[] {text(random, 6), text(random, 8), text(random, 10)}),
        drawn("counts", COUNTS, 1013, Field::counts),
        drawn("address", ADDRESS, 1019, random -> row(text(random, 9), random.nextInt(100_000))));
  }

  static List<Field> everyType() {
    return Arrays.asList(
        new Field("c_string", BasicType.STRING_TYPE, "plain", "数据 \"é\"\t😀\\", null),
        new Field("c_boolean", BasicType.BOOLEAN_TYPE, true, false, null),
        new Field("c_tinyint", BasicType.BYTE_TYPE, Byte.MAX_VALUE, Byte.MIN_VALUE, null),
        new Field("c_smallint", BasicType.SHORT_TYPE, Short.MAX_VALUE, Short.MIN_VALUE, null),
        new Field("c_int", BasicType.INT_TYPE, Integer.MAX_VALUE, Integer.MIN_VALUE, null),
        new Field("c_bigint", BasicType.LONG_TYPE, Long.MAX_VALUE, Long.MIN_VALUE, null),
        new Field("c_float", BasicType.FLOAT_TYPE, 19.99f, -Float.MAX_VALUE, null),
        new Field("c_double", BasicType.DOUBLE_TYPE, Math.PI, -1.5e-100, null),
        new Field(
            "c_decimal",
            new DecimalType(38, 10),
            new BigDecimal("1234567890123456789012345678.0123456789"),
            new BigDecimal("-0.0000000001"),
            null),
        new Field(
            "c_bytes", PrimitiveByteArrayType.INSTANCE, new byte[] {0, -1, 127}, new byte[0], null),
        new Field(
            "c_date",
            LocalTimeType.LOCAL_DATE_TYPE,
            LocalDate.of(2024, 2, 29),
            LocalDate.of(1969, 12, 31),
            null),
        new Field(
            "c_time",
            LocalTimeType.LOCAL_TIME_TYPE,
            LocalTime.of(23, 59, 59, 120_000_000),
            LocalTime.MIDNIGHT,
            null),
        new Field(
            "c_timestamp",
            LocalTimeType.LOCAL_DATE_TIME_TYPE,
            LocalDateTime.of(2024, 1, 2, 3, 4, 5, 123_456_000),
            LocalDateTime.of(1969, 12, 31, 23, 59),
            null),
        new Field("c_array", ArrayType.INT_ARRAY_TYPE, new Integer[] {1, -2}, new Integer[0], null),
        new Field("c_map", COUNTS, Collections.singletonMap("a", 1), Collections.emptyMap(), null),
        new Field("c_row", ADDRESS, row("Hangzhou", 310000), row("Oslo", null), null));
  }

  private static Field drawn(
      String name, SeaTunnelDataType<?> type, int pool, Function<Random, Object> draw) {
    Random random = new Random(name.hashCode());
    Object[] values = new Object[pool];
    Arrays.setAll(values, i -> draw.apply(random));
    return new Field(name, type, values);
  }

  private static String text(Random random, int length) {
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }

  private static Map<String, Integer> counts(Random random) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (String key : Arrays.asList("views", "likes", "shares", "saves")) {
      counts.put(key, random.nextInt(10_000));
    }
    return counts;
  }

  private static SeaTunnelRow row(@Nullable Object... values) {
    return new SeaTunnelRow(values);
  }
}
