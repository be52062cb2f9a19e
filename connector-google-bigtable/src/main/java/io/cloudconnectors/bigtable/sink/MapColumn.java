package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import io.cloudconnectors.bigtable.codec.CellForm;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.ColumnWriter;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Utf8;
import java.util.Map;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Writes a MAP field as a family of its own, with a column for each key. */
final class MapColumn {
  private static final byte[] EMPTY = new byte[0];

  private final Column column;
  private final FieldType type;
  private final byte[] family;
  private final CellForm keys;
  private final CellForm values;
  private final boolean skipsNulls;
  private final byte[] clearing;

  MapColumn(Column column, FieldType type, CellForm values, boolean skipsNulls) {
    this.column = column;
    this.type = type;
    this.family = Utf8.encode(column.family());
    this.keys = CellForm.textual(type.key());
    this.values = values;
    this.skipsNulls = skipsNulls;
    this.clearing =
        MutateRowsRequest.Entry.newBuilder()
            .addMutations(
                Mutation.newBuilder()
                    .setDeleteFromFamily(
                        Mutation.DeleteFromFamily.newBuilder().setFamilyName(column.family())))
            .build()
            .toByteArray();
  }

  String family() {
    return column.family();
  }

  /** One mutation. Which keys the map once had is unknown, so the whole family goes. */
  void clear(ProtoWriter out) {
    out.raw(clearing);
  }

  /** Returns the number of cells. */
  int set(ProtoWriter out, SeaTunnelRow row, byte[] timestamp) {
    Object map = row.getField(column.field());
    if (map == null) {
      return 0;
    }
    try {
      if (!(map instanceof Map)) {
        throw type.mismatch(map);
      }
      int cells = 0;
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
        if (entry.getValue() != null || !skipsNulls) {
          set(out, entry.getKey(), entry.getValue(), timestamp);
          cells++;
        }
      }
      return cells;
    } catch (BadValueException e) {
      throw e.in(column.origin());
    }
  }

  private void set(
      ProtoWriter out, @Nullable Object key, @Nullable Object value, byte[] timestamp) {
    if (key == null) {
      throw new BadValueException("a map with a null key cannot be stored");
    }
    try {
      byte[] qualifier = keys.encode(key);
      byte[] cell = value == null ? EMPTY : ColumnWriter.fitting(values.encode(value));
      if (qualifier.length == 0 && cell.length == 0) {
        throw new BadValueException("an empty key with an empty value would not be read back");
      }
      new ColumnWriter(family, qualifier).set(out, timestamp, cell);
    } catch (BadValueException e) {
      throw e.in(Excerpt.of(key));
    }
  }
}
