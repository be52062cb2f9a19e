package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.MutateRowsRequest;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.CellForm;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.ColumnWriter;
import io.cloudconnectors.bigtable.codec.KeyEncoder;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.BadValueException;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.sink.Changelog;
import io.cloudconnectors.core.sink.Entry;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Turns a row into the wire bytes of a {@link MutateRowsRequest.Entry}, less its own header. */
final class MutationEncoder implements Changelog.Changes {
  private static final int MAX_CELL_BYTES = 100 << 20;

  /** Keeps a request below the 256 MiB of a gRPC message to Bigtable. */
  private static final int MAX_ROW_BYTES = 255 << 20;

  private static final byte[] EMPTY = new byte[0];

  private final BigtableSinkSettings settings;
  private final String action;
  private final long granularity;
  private final LongSupplier clock;
  private final KeyEncoder keys;
  private final Column[] columns;
  private final CellForm[] forms;

  /** One for each column, and last the marker's: an empty cell in a row that has no other. */
  private final ColumnWriter[] writers;

  private long micros = -1;
  private byte[] timestamp = EMPTY;

  /** The clock gives milliseconds since 1970. */
  MutationEncoder(BigtableSinkSettings settings, TableDefinition definition, LongSupplier clock) {
    this.settings = settings;
    this.action = "write to " + settings.address().name();
    this.granularity = definition.granularity();
    this.clock = clock;
    this.keys = new KeyEncoder(action, settings.key(), settings.delimiter());
    List<Column> planned = settings.layout().columns(definition);
    if (planned.size() >= MutateRowsSender.MAX_MUTATIONS) {
      throw ConnectorException.invalidJob(
          "Cannot "
              + action
              + ": rows have "
              + planned.size()
              + " columns, and a request takes 100,000 mutations");
    }
    this.columns = planned.toArray(new Column[0]);
    this.forms =
        planned.stream().map(column -> CellForm.of(column.type())).toArray(CellForm[]::new);
    this.writers =
        Stream.concat(
                planned.stream()
                    .map(column -> new ColumnWriter(column.family(), column.qualifier())),
                Stream.of(new ColumnWriter(settings.layout().markerFamily(planned), "")))
            .toArray(ColumnWriter[]::new);
  }

  @Override
  public Entry upsert(SeaTunnelRow row) {
    RowKey key = keys.encode(row);
    try {
      stamp(row);
      byte[][] cells = new byte[writers.length][];
      boolean any = false;
      for (int i = 0; i < columns.length; i++) {
        Object value = value(row, columns[i]);
        if (value != null || settings.nullMode() == BigtableSinkSettings.NullMode.EMPTY) {
          cells[i] = value == null ? EMPTY : cell(i, value);
          any = true;
        }
      }
      if (!any) {
        cells[columns.length] = EMPTY;
      }
      boolean clearsNulls = row.getRowKind() == RowKind.UPDATE_AFTER && !settings.ignoreDeletes();
      return entry(key, cells, clearsNulls ? columns.length : 0);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
  }

  /** Column by column, because other jobs' columns may share the row and its families. */
  @Override
  public Entry delete(SeaTunnelRow row) {
    RowKey key = keys.encode(row);
    try {
      stamp(row);
      return entry(key, new byte[writers.length][], writers.length);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
  }

  /** Never goes back with the clock: a cell would stay hidden behind the one that it replaces. */
  private void stamp(SeaTunnelRow row) {
    VersionColumn version = settings.version();
    long next =
        version == null
            ? Math.max(micros, clock.getAsLong() * TableDefinition.MILLISECOND)
            : version.micros(row) / granularity * granularity;
    if (next != micros) {
      micros = next;
      timestamp = ColumnWriter.timestamp(next);
    }
  }

  private static @Nullable Object value(SeaTunnelRow row, Column column) {
    Object field = row.getField(column.field());
    return field == null || column.member() == Column.WHOLE
        ? field
        : ((SeaTunnelRow) field).getField(column.member());
  }

  private byte[] cell(int i, Object value) {
    try {
      byte[] cell = forms[i].encode(value);
      if (cell.length > MAX_CELL_BYTES) {
        throw new BadValueException(
            "the value is " + cell.length + " bytes, and a Bigtable cell holds 100 MiB");
      }
      return cell;
    } catch (BadValueException e) {
      throw e.in(columns[i].origin());
    }
  }

  /**
   * Sets the cells that are given.
   *
   * @param cleared so many of the first columns are deleted where no cell is given
   */
  private Entry entry(RowKey key, byte[][] cells, int cleared) {
    byte[] range =
        cleared == 0 || settings.version() == null
            ? EMPTY
            : ColumnWriter.before(micros + granularity);
    long size = ProtoWriter.sizeOf(key.bytes().length);
    int mutations = 0;
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] != null || i < cleared) {
        size +=
            cells[i] != null
                ? writers[i].sizeOfSet(timestamp, cells[i])
                : writers[i].sizeOfDelete(range);
        mutations++;
      }
    }
    if (size > MAX_ROW_BYTES) {
      throw new BadValueException("the row is " + size + " bytes, and Bigtable's limit is 256 MiB");
    }
    ProtoWriter out = new ProtoWriter((int) size);
    out.bytes(MutateRowsRequest.Entry.ROW_KEY_FIELD_NUMBER, key.bytes());
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] != null) {
        writers[i].set(out, timestamp, cells[i]);
      } else if (i < cleared) {
        writers[i].delete(out, range);
      }
    }
    return new Entry(key, out.finish(), mutations, false);
  }
}
