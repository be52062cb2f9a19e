package io.cloudconnectors.bigtable.codec;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Mutation;
import com.google.bigtable.v2.TimestampRange;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.value.Utf8;

/**
 * Writes the mutations of one column. A message is the concatenation of its fields, so the parts
 * that many mutations share are encoded once and then only copied.
 */
public final class ColumnWriter {
  private static final int MUTATION = MutateRowsRequest.Entry.MUTATIONS_FIELD_NUMBER;
  private static final int MAX_CELL_BYTES = 100 << 20;

  /** Family and qualifier, which have the same field numbers in both kinds of mutation. */
  private final byte[] column;

  public ColumnWriter(String family, String qualifier) {
    this(Utf8.encode(family), Utf8.encode(qualifier));
  }

  public ColumnWriter(byte[] family, byte[] qualifier) {
    Column.checkQualifier(qualifier.length);
    ProtoWriter out =
        new ProtoWriter(ProtoWriter.sizeOf(family.length) + ProtoWriter.sizeOf(qualifier.length));
    out.bytes(Mutation.SetCell.FAMILY_NAME_FIELD_NUMBER, family);
    out.bytes(Mutation.SetCell.COLUMN_QUALIFIER_FIELD_NUMBER, qualifier);
    column = out.finish();
  }

  /** The value itself, if a cell can hold it. */
  public static byte[] fitting(byte[] value) {
    if (value.length > MAX_CELL_BYTES) {
      throw new BadValueException(
          "the value is " + value.length + " bytes, and a Bigtable cell holds 100 MiB");
    }
    return value;
  }

  /** The part of a SetCell that gives its timestamp. */
  public static byte[] timestamp(long micros) {
    return Mutation.SetCell.newBuilder().setTimestampMicros(micros).build().toByteArray();
  }

  /** The part of a DeleteFromColumn that spares the cells from this timestamp on. */
  public static byte[] before(long micros) {
    return Mutation.DeleteFromColumn.newBuilder()
        .setTimeRange(TimestampRange.newBuilder().setEndTimestampMicros(micros))
        .build()
        .toByteArray();
  }

  public int sizeOfSet(byte[] timestamp, byte[] value) {
    return ProtoWriter.sizeOf(ProtoWriter.sizeOf(setCellLength(timestamp, value)));
  }

  public void set(ProtoWriter out, byte[] timestamp, byte[] value) {
    begin(out, Mutation.SET_CELL_FIELD_NUMBER, setCellLength(timestamp, value));
    out.raw(timestamp);
    out.bytes(Mutation.SetCell.VALUE_FIELD_NUMBER, value);
  }

  public int sizeOfDelete(byte[] range) {
    return ProtoWriter.sizeOf(ProtoWriter.sizeOf(column.length + range.length));
  }

  public void delete(ProtoWriter out, byte[] range) {
    begin(out, Mutation.DELETE_FROM_COLUMN_FIELD_NUMBER, column.length + range.length);
    out.raw(range);
  }

  private int setCellLength(byte[] timestamp, byte[] value) {
    return column.length + timestamp.length + ProtoWriter.sizeOf(value.length);
  }

  private void begin(ProtoWriter out, int kind, int length) {
    out.begin(MUTATION, ProtoWriter.sizeOf(length));
    out.begin(kind, length);
    out.raw(column);
  }
}
