package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.MutateRowsRequest;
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
import java.util.function.Consumer;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Stores each row as the one cell that it describes. The sender joins the cells of a key. */
final class CellEncoder implements Encoder {
  private final String action;
  private final CellLayout layout;
  private final long granularity;
  private final MaxAges maxAges;
  private final KeyEncoder keys;
  private final CellForm qualifiers;
  private final CellForm values;
  private final Consumer<String> provideFamily;
  private final Map<String, byte[]> families = new HashMap<>();

  /**
   * Plans the encoding.
   *
   * @param provideFamily called before the first cell of each family
   */
  CellEncoder(
      BigtableSinkSettings settings,
      CellLayout layout,
      TableDefinition definition,
      CellClock clock,
      Consumer<String> provideFamily) {
    this.maxAges =
        new MaxAges(family -> settings.newFamilies().ruleUnlessCopied(family, definition), clock);
    this.action = "write to " + settings.address().name();
    this.layout = layout;
    this.granularity = definition.granularity();
    this.keys = new KeyEncoder(action, settings.key(), settings.delimiter(), false);
    this.qualifiers = CellForm.of(layout.fields().get(layout.qualifier()).type());
    this.values = CellForm.of(layout.fields().get(layout.value()).type());
    this.provideFamily = provideFamily;
  }

  @Override
  public Entry encode(SeaTunnelRow row) {
    if (row.getRowKind() != RowKind.INSERT) {
      throw ConnectorException.invalidJob(
          "Cannot " + action + ": cell_mode takes no changelog, but got " + row.getRowKind());
    }
    RowKey key = keys.encode(row);
    try {
      long micros = micros(row);
      maxAges.requireKept(field(row, layout.family(), String.class), micros, CellFields.TIMESTAMP);
      byte[] timestamp = ColumnWriter.timestamp(micros);
      byte[] qualifier = qualifiers.encode(field(row, layout.qualifier()));
      byte[] value = ColumnWriter.fitting(values.encode(field(row, layout.value())));
      ColumnWriter column = new ColumnWriter(family(row), qualifier);
      ProtoWriter entry =
          new ProtoWriter(
              ProtoWriter.sizeOf(key.bytes().length) + column.sizeOfSet(timestamp, value));
      entry.bytes(MutateRowsRequest.Entry.ROW_KEY_FIELD_NUMBER, key.bytes());
      column.set(entry, timestamp, value);
      // Only the same version of the same column can be undone, so each counts as a column of its
      // own.
      long cell = 1L << (Arrays.hashCode(qualifier) + Arrays.hashCode(timestamp));
      return new TimestampedEntry(key, entry.finish(), 1, 0, cell, 0);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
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

  private byte[] family(SeaTunnelRow row) {
    return families.computeIfAbsent(
        field(row, layout.family(), String.class),
        name -> {
          Column.checkFamily(name);
          provideFamily.accept(name);
          return Utf8.encode(name);
        });
  }
}
