package io.cloudconnectors.core.contract;

import io.cloudconnectors.core.value.FieldType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.MapType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** Arbitrary SeaTunnel types and values, for the codecs' properties. */
public final class Values {
  /** A type, and a value of it or null. */
  public record Typed(SeaTunnelDataType<?> type, Object value) {}

  private static final List<String> SCALARS =
      List.of(
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "decimal(38, 10)",
          "decimal(5, 0)",
          "string",
          "bytes",
          "date",
          "time",
          "timestamp");

  private Values() {}

  /** Any type, nested up to three deep. Doubles stay within 1e±100, which every service holds. */
  public static Arbitrary<Typed> typed() {
    return types(3).flatMap(type -> of(type).map(value -> new Typed(type, value)));
  }

  public static Arbitrary<SeaTunnelDataType<?>> types(int depth) {
    Arbitrary<SeaTunnelDataType<?>> scalars = Arbitraries.of(SCALARS).map(Tables::type);
    if (depth == 0) {
      return scalars;
    }
    Arbitrary<SeaTunnelDataType<?>> inner = types(depth - 1);
    Arbitrary<SeaTunnelDataType<?>> keys =
        Arbitraries.of("string", "int", "date").map(Tables::type);
    return Arbitraries.oneOf(
        List.of(
            scalars,
            scalars,
            inner.map(Values::arrayOf),
            Combinators.combine(keys, inner).as(MapType::new),
            inner.list().ofMinSize(1).ofMaxSize(3).map(Values::rowOf)));
  }

  /** Jobs can spell only arrays of a few scalars, but other plugins make any. */
  private static <E> SeaTunnelDataType<?> arrayOf(SeaTunnelDataType<E> element) {
    return new ArrayType<>(Object[].class, element) {};
  }

  public static SeaTunnelRowType rowOf(List<SeaTunnelDataType<?>> members) {
    return new SeaTunnelRowType(
        IntStream.range(0, members.size()).mapToObj(i -> "m" + i).toArray(String[]::new),
        members.toArray(new SeaTunnelDataType<?>[0]));
  }

  public static Arbitrary<Object> of(SeaTunnelDataType<?> type) {
    return of(FieldType.of(type));
  }

  private static Arbitrary<Object> of(FieldType type) {
    return present(type).map(Object.class::cast).injectNull(0.1);
  }

  private static Arbitrary<?> present(FieldType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Arbitraries.of(true, false);
      case TINYINT -> Arbitraries.bytes();
      case SMALLINT -> Arbitraries.shorts();
      case INT -> Arbitraries.integers();
      case BIGINT -> Arbitraries.longs();
      case FLOAT ->
          Arbitraries.randomValue(random -> Float.intBitsToFloat(random.nextInt()))
              .filter(Float::isFinite);
      case DOUBLE ->
          Arbitraries.randomValue(
              random -> random.nextGaussian() * Math.pow(10, random.nextInt(-90, 90)));
      case DECIMAL -> decimals(type);
      case STRING ->
          Arbitraries.of("a", "é", "漢", "😀", "\"", "\\", "\n", "\0", " ", "?", "null")
              .list()
              .ofMaxSize(12)
              .map(parts -> String.join("", parts));
      case BYTES -> Arbitraries.bytes().array(byte[].class).ofMaxSize(20);
      case DATE -> Arbitraries.longs().between(-800_000, 3_000_000).map(LocalDate::ofEpochDay);
      case TIME -> times();
      case TIMESTAMP ->
          Combinators.combine(
                  Arbitraries.longs().between(-800_000, 3_000_000).map(LocalDate::ofEpochDay),
                  times())
              .as(LocalDateTime::of);
      case ARRAY -> of(type.element()).list().ofMaxSize(3).map(type::toArray);
      case MAP ->
          Arbitraries.maps(present(type.key()).filter(key -> !"".equals(key)), of(type.element()))
              .ofMaxSize(3);
      case ROW ->
          Combinators.combine(type.fields().stream().map(field -> of(field.type())).toList())
              .as(members -> new SeaTunnelRow(members.toArray()));
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  private static Arbitrary<BigDecimal> decimals(FieldType type) {
    BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    return Arbitraries.bigIntegers()
        .between(most.negate(), most)
        .map(digits -> new BigDecimal(digits, type.scale()));
  }

  private static Arbitrary<LocalTime> times() {
    return Combinators.combine(
            Arbitraries.longs().between(0, 86_399_999_999_999L),
            Arbitraries.of(1L, 1_000L, 1_000_000L, 1_000_000_000L, 60_000_000_000L))
        .as((nanos, unit) -> LocalTime.ofNanoOfDay(nanos / unit * unit));
  }

  /** A form of the value in which arrays and bytes at any depth compare by content. */
  public static Object comparable(Object value) {
    return switch (value) {
      case SeaTunnelRow row -> comparable(row.getFields());
      case Object[] items -> Arrays.stream(items).map(Values::comparable).toList();
      case Map<?, ?> map -> {
        Map<Object, Object> members = new HashMap<>();
        map.forEach((key, member) -> members.put(key, comparable(member)));
        yield members;
      }
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case null, default -> value;
    };
  }
}
