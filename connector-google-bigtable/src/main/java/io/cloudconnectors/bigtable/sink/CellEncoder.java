package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.Value;
import com.google.common.math.LongMath;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.bigtable.codec.CellForm;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.ColumnWriter;
import io.cloudconnectors.bigtable.codec.KeyEncoder;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.sink.Encoder;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.Utf8;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Stores each row as the one cell that it describes. The sender joins the cells of a key. */
final class CellEncoder implements Encoder {
  private final String action;
  private final CellLayout layout;
  private final long granularity;
  private final boolean compares;
  private final MaxAges maxAges;
  private final KeyEncoder keys;
  private final CellForm qualifiers;
  private final CellForm values;
  private final Function<String, ColumnFamily> provideFamily;
  private final Map<String, Family> families = new HashMap<>();

  @RequiredArgsConstructor
  private static final class Family {
    final byte[] name;
    final ColumnFamily definition;
  }

  /**
   * Plans the encoding.
   *
   * @param provideFamily gives a family as the table has it, and is called before its first cell
   */
  CellEncoder(
      BigtableSinkSettings settings,
      CellLayout layout,
      TableDefinition definition,
      CellClock clock,
      Function<String, ColumnFamily> provideFamily) {
    this.maxAges =
        new MaxAges(
            family -> settings.newFamilies().ruleUnlessCopied(family, provideFamily.apply(family)),
            clock);
    this.action = "write to " + settings.address().name();
    this.layout = layout;
    this.compares = settings.pipeline().mode().compares();
    this.granularity = definition.granularity();
    this.keys = new KeyEncoder(action, settings.key(), settings.delimiter(), false, null);
    this.qualifiers = CellForm.of(layout.fields().get(layout.qualifier()).type());
    this.values = CellForm.of(layout.fields().get(layout.value()).type());
    this.provideFamily = provideFamily;
  }

  @Override
  public Entry encode(SeaTunnelRow row) {
    boolean deletes = row.getRowKind() == RowKind.DELETE && layout.endTimestamp() >= 0 && !compares;
    if (row.getRowKind() != RowKind.INSERT && !deletes) {
      throw ConnectorException.invalidJob(
          "Cannot "
              + action
              + ": cell_mode takes no changelog but that of a Bigtable stream, and only to write it, but got "
              + row.getRowKind());
    }
    TimestampedEntry entry = deletes ? delete(row) : set(row);
    return entry.continues(
        layout.continues() >= 0 && Boolean.TRUE.equals(row.getField(layout.continues())));
  }

  /** Without a qualifier, the whole family goes. */
  private TimestampedEntry delete(SeaTunnelRow row) {
    RowKey key = keys.encode(row);
    try {
      String name = field(row, layout.family(), String.class);
      family(name);
      MutateRowsRequest.Entry.Builder entry =
          MutateRowsRequest.Entry.newBuilder().setRowKey(ByteString.copyFrom(key.bytes()));
      Object qualifier = row.getField(layout.qualifier());
      if (qualifier == null) {
        entry.addMutationsBuilder().getDeleteFromFamilyBuilder().setFamilyName(name);
      } else {
        // Rounding up selects the same cells of a table with coarser timestamps, and an end of 0 is
        // none.
        long end =
            row.getField(layout.endTimestamp()) == null
                ? 0
                : roundedUp(field(row, layout.endTimestamp(), Long.class));
        entry
            .addMutationsBuilder()
            .getDeleteFromColumnBuilder()
            .setFamilyName(name)
            .setColumnQualifier(ByteString.copyFrom(qualifiers.encode(qualifier)))
            .getTimeRangeBuilder()
            .setStartTimestampMicros(roundedUp(field(row, layout.timestamp(), Long.class)))
            .setEndTimestampMicros(end);
      }
      return TimestampedEntry.unbounded(key, entry.build().toByteArray(), 1);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
  }

  private long roundedUp(long micros) {
    return LongMath.saturatedAdd(micros, granularity - 1) / granularity * granularity;
  }

  private TimestampedEntry set(SeaTunnelRow row) {
    RowKey key = keys.encode(row);
    try {
      long micros = micros(row);

      byte[] timestamp = ColumnWriter.timestamp(micros);
      byte[] qualifier = qualifiers.encode(field(row, layout.qualifier()));
      byte[] value = ColumnWriter.fitting(values.encode(field(row, layout.value())));
      String name = field(row, layout.family(), String.class);
      Family family = family(name);
      maxAges.requireKept(name, micros, CellFields.TIMESTAMP);
      // Only the same version of the same column can be undone, so each counts as a column of its
      // own.
      long cell = 1L << (Arrays.hashCode(qualifier) + Arrays.hashCode(timestamp));
      if (TableDefinition.isAggregate(family.definition)) {
        return new TimestampedEntry(
            key, replacingAggregate(key, name, qualifier, micros, value), 2, 0, cell, 0);
      }
      ColumnWriter column = new ColumnWriter(family.name, qualifier);
      ProtoWriter entry =
          new ProtoWriter(
              ProtoWriter.sizeOf(key.bytes().length) + column.sizeOfSet(timestamp, value));
      entry.bytes(MutateRowsRequest.Entry.ROW_KEY_FIELD_NUMBER, key.bytes());
      column.set(entry, timestamp, value);
      return new TimestampedEntry(key, entry.finish(), 1, 0, cell, 0);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
  }

  /**
   * An aggregate's state can only be merged in. The same entry first deletes the cell, so that a
   * repeat does not count twice.
   */
  private byte[] replacingAggregate(
      RowKey key, String family, byte[] qualifier, long micros, byte[] state) {
    Column.checkQualifier(qualifier.length);
    MutateRowsRequest.Entry.Builder entry =
        MutateRowsRequest.Entry.newBuilder().setRowKey(ByteString.copyFrom(key.bytes()));
    entry
        .addMutationsBuilder()
        .getDeleteFromColumnBuilder()
        .setFamilyName(family)
        .setColumnQualifier(ByteString.copyFrom(qualifier))
        .getTimeRangeBuilder()
        .setStartTimestampMicros(micros)
        .setEndTimestampMicros(micros + granularity);
    entry
        .addMutationsBuilder()
        .getMergeToCellBuilder()
        .setFamilyName(family)
        .setColumnQualifier(Value.newBuilder().setRawValue(ByteString.copyFrom(qualifier)))
        .setTimestamp(Value.newBuilder().setRawTimestampMicros(micros))
        .setInput(Value.newBuilder().setRawValue(ByteString.copyFrom(state)));
    return entry.build().toByteArray();
  }

  private Object field(SeaTunnelRow row, int index) {
    Object value = row.getField(index);
    if (value == null) {
      throw new BadValueException("a cell has no null part").in(layout.fields().get(index).name());
    }
    return value;
  }

  private <T> T field(SeaTunnelRow row, int index, Class<T> type) {
    Object value = field(row, index);
    if (!type.isInstance(value)) {
      Field field = layout.fields().get(index);
      throw field.type().mismatch(value).in(field.name());
    }
    return type.cast(value);
  }

  /** A timestamp is never cut to fit, which could make one version of two. */
  private long micros(SeaTunnelRow row) {
    long micros = field(row, layout.timestamp(), Long.class);
    if (micros < 0 || micros % granularity != 0) {
      throw new BadValueException(
              "the table takes microseconds from 0 on in steps of "
                  + granularity
                  + ", not "
                  + micros)
          .in(CellFields.TIMESTAMP);
    }
    return micros;
  }

  private Family family(String name) {
    return families.computeIfAbsent(
        name,
        absent -> {
          Column.checkFamily(name);
          return new Family(Utf8.encode(name), provideFamily.apply(name));
        });
  }
}
