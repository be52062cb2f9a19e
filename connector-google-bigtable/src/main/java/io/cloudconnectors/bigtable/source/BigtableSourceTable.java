package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.RowFilter;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;

/** The plan for scanning one table. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class BigtableSourceTable implements SourceTable {
  private static final long serialVersionUID = 1L;

  /** Enough to keep every fetching thread busy although splits take unequal times. */
  private static final int SPLITS_PER_READER = 16;

  private final BigtableSourceSettings settings;

  /** At the table's granularity. */
  private final TimeWindow window;

  private final List<Tablets> tablets;

  static BigtableSourceTable plan(BigtableSourceSettings settings) {
    try (TableClient client = settings.address().open()) {
      TableDefinition definition = client.describe();
      checkFit(settings, definition);
      return new BigtableSourceTable(
          settings,
          settings.window().alignedTo(definition),
          Tablets.sample(client, settings.ranges()));
    }
  }

  private static void checkFit(BigtableSourceSettings settings, TableDefinition definition) {
    TableAddress address = settings.address();
    if (definition.presence() == TableAdmin.Presence.MISSING) {
      throw ConnectorException.invalidJob(
          address.name()
              + " does not exist in "
              + address.instance()
              + "; check the options table, instance_id and project_id");
    }
    RowLayout layout = settings.layout();
    Set<String> lacking =
        definition.lacking(
            layout == null ? Collections.emptySet() : Column.families(layout.columns()));
    if (!lacking.isEmpty()) {
      throw ConnectorException.invalidJob(
          address.name()
              + " lacks the column families "
              + lacking
              + " and has "
              + definition.families()
              + "; mend the schema");
    }
  }

  @Override
  public CatalogTable produced() {
    RowLayout layout = settings.layout();
    List<String> key = layout == null ? Collections.emptyList() : layout.primaryKey();
    boolean keep = key.isEmpty() || settings.declared().getTableSchema().getPrimaryKey() != null;
    return keep ? settings.declared() : Schemas.keyedBy(settings.declared(), key);
  }

  @Override
  public String name() {
    return settings.address().name();
  }

  @Override
  public List<Split> splits(int parallelism) {
    List<Split> splits = new ArrayList<>();
    if (!window.isEmpty()) {
      // Joining would change what a limit for each split means.
      for (KeyRange range :
          settings.rowLimit() > 0
              ? Tablets.cutEverywhere(tablets)
              : Tablets.cut(tablets, parallelism * SPLITS_PER_READER)) {
        splits.add(Split.of("range-" + splits.size(), range.toBytes()));
      }
    }
    return splits;
  }

  @Override
  public SourceSession open() {
    RowFilter filter = ScanFilter.of(settings, window);
    RowLayout layout = settings.layout();
    TableClient client = settings.address().open();
    Set<RangeCursor> open = ConcurrentHashMap.newKeySet();
    return new SourceSession() {
      @Override
      public Cursor cursor(Split split) {
        return new RangeCursor(
            client,
            split,
            filter,
            settings.rowLimit(),
            start -> layout == null ? new CellDecoder(start) : new RowDecoder(name(), layout),
            open);
      }

      @Override
      public void close() {
        open.forEach(RangeCursor::close);
        client.close();
      }
    };
  }
}
