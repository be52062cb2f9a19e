package io.cloudconnectors.bigtable.source;

import com.google.common.primitives.UnsignedBytes;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.value.Utf8;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * Makes a row of each cell. A Bigtable row is held until it is committed, since the service may
 * reset it and send other cells. A wide one is then given in several batches, and a cursor that
 * goes on inside it passes over the cells that were given already.
 */
final class CellDecoder implements Decoder {
  /** What a held cell takes beside its bytes. */
  private static final int CELL_BYTES = 70;

  private final Position start;

  /** The cells of the row at hand that are yet to be given. */
  private final Queue<Cell> cells = new ArrayDeque<>();

  /** The last cell that was given of each of the row's families. */
  private final Map<String, Position.Mark> marks = new HashMap<>();

  private RowKey key = RowKey.EMPTY;
  private boolean committed;
  private long heldBytes;
  private String family = "";
  private byte[] qualifier = new byte[0];

  @RequiredArgsConstructor
  private static final class Cell {
    final String family;
    final byte[] qualifier;
    final long micros;
    final byte[] value;
  }

  CellDecoder(Position start) {
    this.start = start;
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
    key = next;
    committed = false;
    cells.clear();
    marks.clear();
    if (next.equals(start.key())) {
      marks.putAll(start.marks());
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
  public void cell(long micros, byte[] bytes, int from, int length) {
    if (marks.isEmpty() || !wasGiven(micros)) {
      cells.add(
          new Cell(family, qualifier, micros, Arrays.copyOfRange(bytes, from, from + length)));
    }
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
  public void finish(long wireBytes, RowBatch batch) {
    committed = true;
    heldBytes = wireBytes + (long) CELL_BYTES * cells.size();
    addRest(batch);
  }

  @Override
  public void addRest(RowBatch batch) {
    while (committed && !cells.isEmpty() && !batch.isFull()) {
      Cell cell = cells.remove();
      marks.put(cell.family, new Position.Mark(cell.qualifier, cell.micros));
      batch.add(
          new SeaTunnelRow(
              new Object[] {key.bytes(), cell.family, cell.qualifier, cell.micros, cell.value}),
          (long) key.bytes().length
              + cell.family.length()
              + cell.qualifier.length
              + Long.BYTES
              + cell.value.length);
    }
    // A cursor may be closed for a large batch, which inside a row would mean reading that again.
    if (committed && cells.isEmpty()) {
      batch.held(heldBytes);
      heldBytes = 0;
    }
  }

  @Override
  public Position refine(Position afterRows) {
    return committed && !cells.isEmpty()
        ? new Position(afterRows.rows() - 1, key, new HashMap<>(marks))
        : afterRows;
  }
}
