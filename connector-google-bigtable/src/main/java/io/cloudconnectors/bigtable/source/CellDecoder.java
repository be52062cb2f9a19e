package io.cloudconnectors.bigtable.source;

import com.google.common.primitives.UnsignedBytes;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.value.Utf8;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * Makes a row of each cell, as soon as it arrives, so that no wide row is ever held. When a row
 * comes again, after a reset or a restore, the cells that were given already are passed over.
 */
final class CellDecoder implements Decoder {
  private final Map<String, Position.Mark> marks;
  private RowKey key;
  private boolean repeated;
  private String family = "";
  private byte[] qualifier = new byte[0];

  CellDecoder(Position start) {
    key = start.key();
    marks = new HashMap<>(start.marks());
  }

  static TableSchema schema() {
    return TableSchema.builder()
        .column(Schemas.column(CellFields.ROWKEY, PrimitiveByteArrayType.INSTANCE))
        .column(Schemas.column(CellFields.FAMILY, BasicType.STRING_TYPE))
        .column(Schemas.column(CellFields.QUALIFIER, PrimitiveByteArrayType.INSTANCE))
        .column(Schemas.column(CellFields.TIMESTAMP, BasicType.LONG_TYPE))
        .column(Schemas.column(CellFields.VALUE, PrimitiveByteArrayType.INSTANCE))
        .build();
  }

  @Override
  public void begin(RowKey next) {
    repeated = next.equals(key);
    if (!repeated) {
      key = next;
      marks.clear();
    }
  }

  @Override
  public void family(byte[] bytes, int from, int length) {
    family = Utf8.decode(bytes, from, length);
  }

  @Override
  public void qualifier(byte[] bytes, int from, int length) {
    qualifier = Arrays.copyOfRange(bytes, from, from + length);
  }

  @Override
  public void cell(long micros, byte[] bytes, int from, int length, RowBatch batch) {
    if (repeated && wasGiven(micros)) {
      return;
    }
    marks.put(family, new Position.Mark(qualifier, micros));
    byte[] value = Arrays.copyOfRange(bytes, from, from + length);
    batch.add(
        new SeaTunnelRow(new Object[] {key.bytes(), family, qualifier, micros, value}),
        (long) key.bytes().length + family.length() + qualifier.length + Long.BYTES + length);
  }

  /** Qualifiers ascend, and a column's timestamps descend. */
  private boolean wasGiven(long micros) {
    Position.Mark mark = marks.get(family);
    if (mark == null) {
      return false;
    }
    int order = UnsignedBytes.lexicographicalComparator().compare(qualifier, mark.qualifier());
    return order < 0 || (order == 0 && micros >= mark.micros());
  }

  @Override
  public void finish(long wireBytes, RowBatch batch) {}

  @Override
  public Position refine(Position afterRows) {
    return marks.isEmpty() || key.compareTo(afterRows.key()) <= 0
        ? afterRows
        : new Position(afterRows.rows(), key, new HashMap<>(marks));
  }
}
