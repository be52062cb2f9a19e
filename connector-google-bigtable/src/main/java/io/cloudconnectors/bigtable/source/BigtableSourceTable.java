package io.cloudconnectors.bigtable.source;

import com.google.bigtable.admin.v2.ColumnFamily;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.FamilyNotes;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.bigtable.stream.ScannedTable;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TableHints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/** The plan for scanning one table. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
final class BigtableSourceTable implements ScannedTable {
  private static final long serialVersionUID = 1L;

  /** These are enough to keep every fetching thread busy although splits take unequal times. */
  private static final int SPLITS_PER_READER = 16;

  /** A cell takes up to 100 MiB. */
  private static final ValueLimits LIMITS = new ValueLimits(100 << 20, ValueLimits.NANOSECONDS);

  private final BigtableSourceSettings settings;

  /** It is at the table's granularity. */
  private final TimeWindow window;

  private final List<Tablets> tablets;
  @Getter private final Map<String, ColumnFamily> families;

  static BigtableSourceTable plan(BigtableSourceSettings settings) {
    try (TableClient client = settings.address().open()) {
      TableDefinition definition = client.describe();
      checkFit(settings, definition, client);
      TimeWindow window = settings.window().alignedTo(definition);
      List<Tablets> tablets = Tablets.sample(client, settings.ranges());
      return new BigtableSourceTable(
          settings.sampled()
              ? settings.withDeclared(
                  Schemas.withColumns(
                      settings.declared(),
                      ColumnSample.take(settings, window, tablets, client).getColumns()))
              : settings,
          window,
          tablets,
          definition.columnFamilies());
    }
  }

  private static void checkFit(
      BigtableSourceSettings settings, TableDefinition definition, TableClient client) {
    definition.requireTable(
        settings.address(), "check the options table, instance_id and project_id");
    RowLayout layout = settings.layout();
    if (layout != null) {
      definition.requireFamilies(
          settings.address(), Column.families(layout.columns()), "mend the schema");
      TextNumbers.refuse(settings, layout, settings.window().alignedTo(definition), client);
    }
  }

  @Override
  public CatalogTable produced() {
    RowLayout layout = settings.layout();
    if (settings.sampled()) {
      CatalogTable table =
          TableHints.withFields(
              settings.declared(),
              FieldHint.OVERFLOW,
              Collections.singletonList(SampledRowDecoder.EXTRAS));
      return Schemas.keyedBy(
          FamilyNotes.asSampled(table), Collections.singletonList(CellFields.ROWKEY));
    }
    if (layout == null) {
      return FamilyNotes.noteOn(settings.declared(), families);
    }
    List<String> key = layout.primaryKey();
    boolean keep = key.isEmpty() || settings.declared().getTableSchema().getPrimaryKey() != null;
    return keep ? settings.declared() : Schemas.keyedBy(settings.declared(), key);
  }

  @Override
  public String inferredSchema() {
    return settings.sampled() ? ColumnSample.describe(settings.declared().getTableSchema()) : "";
  }

  @Override
  public ValueLimits limits() {
    return LIMITS;
  }

  @Override
  public String name() {
    return settings.address().name();
  }

  @Override
  public List<Split> splits(int parallelism) {
    if (window.isEmpty()) {
      return new ArrayList<>();
    }
    // The row limit is one for each tablet, so tablets that have one are not joined.
    return KeyRange.splits(
        settings.rowLimit() > 0
            ? Tablets.cutEverywhere(tablets)
            : Tablets.cut(tablets, parallelism * SPLITS_PER_READER));
  }

  /** It counts bytes, which the service gives as they are stored and the cursor as they arrive. */
  @Override
  public long size(Split split) {
    KeyRange rest = KeyRange.fromBytes(split.range());
    RowKey passed = Position.fromBytes(split.position()).key();
    return tablets.stream()
        .mapToLong(each -> each.bytesIn(passed.isEmpty() ? rest : new KeyRange(passed, rest.end())))
        .sum();
  }

  @Override
  public SourceSession open() {
    return new BigtableSourceSession(
        ScanFilter.of(settings, window),
        settings.rowLimit(),
        this::decoder,
        settings.address().open());
  }

  /** Only a stream has a state. */
  @Override
  public void checkContinues(byte[] firstState) {
    if (firstState.length > 0) {
      throw ConnectorException.invalidJob(
          "The checkpoint is of a job that read the stream of "
              + name()
              + "; restore it with the same read_mode, or start the job afresh");
    }
  }

  @Override
  public TableAddress address() {
    return settings.address();
  }

  @Override
  public boolean isCellMode() {
    return settings.layout() == null && !settings.sampled();
  }

  @Override
  public @Nullable Set<String> familiesRead() {
    RowLayout layout = settings.layout();
    return layout == null ? null : Column.families(layout.columns());
  }

  @Override
  public boolean lookUp(
      TableClient client, Collection<RowKey> keys, BiPredicate<RowKey, List<Cell>> rows)
      throws IOException {
    return WholeRows.read(client, keys, ScanFilter.of(settings, window), rows);
  }

  @Override
  public RowMaker rowMaker() {
    Decoder decoder = decoder(Position.fromBytes(null));
    return (key, cells, batch) -> WholeRows.replay(key, cells, decoder, batch);
  }

  private Decoder decoder(Position start) {
    if (settings.sampled()) {
      return new SampledRowDecoder(
          settings.address().name(),
          FieldType.of(settings.declared().getSeaTunnelRowType()).fields());
    }
    RowLayout layout = settings.layout();
    return layout == null
        ? new CellDecoder(start)
        : new RowDecoder(settings.address().name(), layout);
  }
}
