package io.cloudconnectors.bench.bigtable;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.bigtable.data.v2.models.RowMutationEntry;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TextForm;
import io.cloudconnectors.testkit.Rows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A shape's fields as cells, the way a program written by hand would convert them. */
final class Cells {
  static final String FAMILY = "cf";

  private final FieldType.Kind[] kinds;
  private final TextForm[] texts;
  private final ByteString[] qualifiers;
  private final Map<ByteString, Integer> indexes = new HashMap<>();

  Cells(Rows rows) {
    this(rows.shape().rowType(), false);
  }

  Cells(SeaTunnelRowType type, boolean asText) {
    List<Field> fields = FieldType.of(type).fields();
    kinds =
        fields.stream()
            .map(field -> asText ? FieldType.Kind.STRING : field.type().kind())
            .toArray(FieldType.Kind[]::new);
    texts = fields.stream().map(field -> TextForm.of(field.type())).toArray(TextForm[]::new);
    qualifiers =
        fields.stream()
            .map(field -> ByteString.copyFromUtf8(field.name()))
            .toArray(ByteString[]::new);
    for (ByteString qualifier : qualifiers) {
      indexes.put(qualifier, indexes.size());
    }
  }

  /** The number of fields. The first is the key, and has no cell. */
  int count() {
    return kinds.length;
  }

  /** The fields that have cells, in the order in which Bigtable gives those. */
  int[] order() {
    return IntStream.range(1, count())
        .boxed()
        .sorted(
            Comparator.comparing(this::qualifier, ByteString.unsignedLexicographicalComparator()))
        .mapToInt(field -> field)
        .toArray();
  }

  ByteString qualifier(int field) {
    return qualifiers[field];
  }

  int field(ByteString qualifier) {
    return Objects.requireNonNull(indexes.get(qualifier));
  }

  ByteString encode(int field, Object value) {
    return UnsafeByteOperations.unsafeWrap(
        switch (kinds[field]) {
          case BOOLEAN -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
          case INT -> Ints.toByteArray((Integer) value);
          case BIGINT -> Longs.toByteArray((Long) value);
          case DOUBLE -> Longs.toByteArray(Double.doubleToLongBits((Double) value));
          default -> texts[field].format(value).getBytes(UTF_8);
        });
  }

  Object decode(int field, ByteString cell) {
    return switch (kinds[field]) {
      case BOOLEAN -> cell.byteAt(0) != 0;
      case INT -> (int) number(cell);
      case BIGINT -> number(cell);
      case DOUBLE -> Double.longBitsToDouble(number(cell));
      default -> texts[field].parse(cell.toStringUtf8());
    };
  }

  private static long number(ByteString cell) {
    long number = 0;
    for (int i = 0; i < cell.size(); i++) {
      number = number << 8 | (cell.byteAt(i) & 0xff);
    }
    return number;
  }

  RowMutationEntry entry(SeaTunnelRow row) {
    RowMutationEntry entry = RowMutationEntry.create((String) row.getField(0));
    long micros = System.currentTimeMillis() * 1000;
    for (int field = 1; field < count(); field++) {
      entry.setCell(FAMILY, qualifiers[field], micros, encode(field, row.getField(field)));
    }
    return entry;
  }
}
