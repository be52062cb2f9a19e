package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.CellForm;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.ColumnWriter;
import io.cloudconnectors.bigtable.codec.KeyEncoder;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.StoreEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Turns a row into the wire bytes of a {@link MutateRowsRequest.Entry}, less its own header. */
final class MutationEncoder implements StoreEncoder {
  /** Keeps a request below the 256 MiB of a gRPC message to Bigtable. */
  private static final int MAX_ROW_BYTES = 255 << 20;

  private static final int USUAL_MAP_BYTES = 4 << 10;
  private static final byte[] EMPTY = new byte[0];

  private final BigtableSinkSettings settings;
  private final String action;
  private final long granularity;

  /** The distance to the next timestamp that this encoder could give. */
  private final long step;

  private final MaxAges maxAges;
  private final CellClock clock;
  private final KeyEncoder keys;
  private final Column[] columns;
  private final CellForm[] forms;
  private final MapColumn[] maps;
  private final String markerFamily;

  /**
   * There is one for each column, then for each retired one, and last the marker's: an empty cell
   * in a row that has no other.
   */
  private final ColumnWriter[] writers;

  // The mutations of the maps of the row at hand.
  private ProtoWriter ofMaps = new ProtoWriter(0);
  private int mapMutations;
  private boolean clearsFamilies;

  private long micros = -1;
  private byte[] timestamp = EMPTY;

  MutationEncoder(BigtableSinkSettings settings, TableDefinition definition, CellClock clock) {
    this.settings = settings;
    this.action = "write to " + settings.address().name();
    this.granularity = definition.granularity();
    this.clock = clock;
    this.step = settings.version() == null ? TableDefinition.MILLISECOND : granularity;
    this.maxAges = new MaxAges(family -> definition.family(family).getGcRule(), clock);
    this.keys =
        new KeyEncoder(
            action,
            settings.key(),
            settings.delimiter(),
            settings.nullMode() == BigtableSinkSettings.NullMode.EMPTY,
            settings.template());
    List<Column> planned = settings.layout().columns(definition);
    if (planned.size() >= MutateRowsSender.MAX_MUTATIONS) {
      throw ConnectorException.invalidJob(
          "Cannot "
              + action
              + ": rows have "
              + planned.size()
              + " columns, and a request takes 100,000 mutations");
    }
    this.columns = planned.stream().filter(column -> !column.isMap()).toArray(Column[]::new);
    this.forms = Arrays.stream(columns).map(settings.encoding()::form).toArray(CellForm[]::new);
    this.maps =
        planned.stream()
            .filter(Column::isMap)
            .map(column ->
                new MapColumn(
                    column,
                    settings.layout().typeOf(column.field()),
                    settings.encoding().form(column),
                    settings.nullMode() != BigtableSinkSettings.NullMode.EMPTY))
            .toArray(MapColumn[]::new);
    this.markerFamily = settings.layout().markerFamily(planned);
    this.writers =
        Stream.concat(
                Arrays.stream(columns)
                    .map(column -> new ColumnWriter(column.family(), column.qualifier())),
                Stream.concat(
                    settings.layout().retired(planned, definition).stream(),
                    Stream.of(new ColumnWriter(markerFamily, ""))))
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
          requireKept(columns[i].family());
          cells[i] = value == null ? EMPTY : cell(i, value);
          any = true;
        }
      }
      boolean clears =
          settings.nullMode() == BigtableSinkSettings.NullMode.DELETE
              || (row.getRowKind() == RowKind.UPDATE_AFTER && !settings.ignoreDeletes());
      clearMaps(clears);
      for (MapColumn map : maps) {
        int set = map.set(ofMaps, row, timestamp);
        mapMutations += set;
        if (set > 0) {
          requireKept(map.family());
        }
        any |= set > 0;
      }
      if (!any) {
        requireKept(markerFamily);
        cells[writers.length - 1] = EMPTY;
      }
      return entry(key, cells, clears ? writers.length - 1 : 0);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
  }

  /**
   * By default a row is deleted column by column, because other jobs' columns may share the row and
   * its families.
   */
  @Override
  public Entry delete(SeaTunnelRow row) {
    RowKey key = keys.encode(row);
    if (settings.deleteMode() == BigtableSinkSettings.DeleteMode.ROW) {
      MutateRowsRequest.Entry.Builder entry =
          MutateRowsRequest.Entry.newBuilder().setRowKey(ByteString.copyFrom(key.bytes()));
      entry.addMutationsBuilder().getDeleteFromRowBuilder();
      return TimestampedEntry.unbounded(key, entry.build().toByteArray(), 1);
    }
    try {
      stamp(row);
      clearMaps(true);
      return entry(key, new byte[writers.length][], writers.length);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
  }

  /** Begins a row's mutations of maps. */
  private void clearMaps(boolean inTable) {
    if (maps.length > 0) {
      ofMaps = new ProtoWriter(Math.min(ofMaps.size(), USUAL_MAP_BYTES));
      clearsFamilies = inTable;
      mapMutations = inTable ? maps.length : 0;
      for (int i = 0; i < mapMutations; i++) {
        maps[i].clear(ofMaps);
      }
    }
  }

  private void stamp(SeaTunnelRow row) {
    VersionColumn version = settings.version();
    long next =
        version == null
            ? clock.millis() * TableDefinition.MILLISECOND
            : version.micros(row) / granularity * granularity;
    if (next != micros) {
      micros = next;
      timestamp = ColumnWriter.timestamp(next);
    }
  }

  private void requireKept(String family) {
    VersionColumn version = settings.version();
    if (version != null) {
      maxAges.requireKept(family, micros, version.field().name());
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
      return ColumnWriter.fitting(forms[i].encode(value));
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
    byte[] range = cleared == 0 ? EMPTY : ColumnWriter.before(micros + step);
    long size = (long) ProtoWriter.sizeOf(key.bytes().length) + ofMaps.size();
    int mutations = mapMutations;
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
    if (mutations > MutateRowsSender.MAX_MUTATIONS) {
      throw new BadValueException(
          "the row needs " + mutations + " mutations, and a request takes 100,000");
    }
    ProtoWriter out = new ProtoWriter((int) size);
    out.bytes(MutateRowsRequest.Entry.ROW_KEY_FIELD_NUMBER, key.bytes());
    if (mapMutations > 0) {
      out.raw(ofMaps.finish());
    }
    // The maps' cells count as one more column.

    long sets = mapMutations > 0 ? 1L << cells.length : 0;
    long deletes = 0;
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] != null) {
        writers[i].set(out, timestamp, cells[i]);
        sets |= 1L << i;
      } else if (i < cleared) {
        writers[i].delete(out, range);
        deletes |= 1L << i;
      }
    }
    return clearsFamilies
        ? TimestampedEntry.unbounded(key, out.finish(), mutations)
        : new TimestampedEntry(key, out.finish(), mutations, micros, sets, deletes);
  }
}
