package io.cloudconnectors.testkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.source.Boundedness;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;
import org.apache.seatunnel.api.source.SupportParallelism;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.CatalogTableUtil;
import org.apache.seatunnel.api.table.catalog.PrimaryKey;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/** A source of {@link Rows}, whose tables have the primary key {@code id}. */
public final class Generator
    implements SeaTunnelSource<SeaTunnelRow, Lane, Lane[]>, SupportParallelism {
  private static final long serialVersionUID = 1L;

  private final Shape shape;
  private final long count;
  private final long keys;
  private final boolean changelog;
  private final boolean endless;
  private final boolean endsInsideUpdate;
  private final @Nullable String droppedColumn;
  private final ArrayList<CatalogTable> tables = new ArrayList<>();

  Generator(ReadonlyConfig options) {
    shape = options.get(GeneratorFactory.SHAPE);
    count = options.get(GeneratorFactory.ROWS);
    keys = options.get(GeneratorFactory.KEYS);
    changelog = options.get(GeneratorFactory.CHANGELOG);
    endless = options.get(GeneratorFactory.ENDLESS);
    endsInsideUpdate = options.get(GeneratorFactory.ENDS_INSIDE_UPDATE);
    droppedColumn = options.get(GeneratorFactory.DROP_COLUMN);
    options.get(GeneratorFactory.TABLES).forEach(name -> tables.add(table(name, shape.rowType())));
  }

  static CatalogTable table(String name, SeaTunnelRowType rowType) {
    CatalogTable keyless =
        CatalogTableUtil.getCatalogTable("generator", "default", null, name, rowType);
    TableSchema schema =
        TableSchema.builder()
            .columns(keyless.getTableSchema().getColumns())
            .primaryKey(PrimaryKey.of("id", Collections.singletonList("id")))
            .build();
    return CatalogTable.of(keyless.getTableId(), schema, new HashMap<>(), new ArrayList<>(), "");
  }

  @Override
  public String getPluginName() {
    return GeneratorFactory.NAME;
  }

  @Override
  public Boundedness getBoundedness() {
    return endless ? Boundedness.UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public List<CatalogTable> getProducedCatalogTables() {
    return tables;
  }

  @Override
  public SourceReader<SeaTunnelRow, Lane> createReader(SourceReader.Context context) {
    String[] tableIds =
        tables.stream().map(t -> t.getTableId().toTablePath().toString()).toArray(String[]::new);
    return new LaneReader(
        context,
        new Rows(shape, count, keys),
        changelog,
        endsInsideUpdate,
        tableIds,
        droppedColumn == null
            ? null
            : output ->
                SchemaEvents.announce(output, tables.get(0).getTableId(), "Drop", droppedColumn));
  }

  @Override
  public SourceSplitEnumerator<Lane, Lane[]> createEnumerator(
      SourceSplitEnumerator.Context<Lane> context) {
    Lane[] lanes = new Lane[context.currentParallelism()];
    for (int i = 0; i < lanes.length; i++) {
      lanes[i] = new Lane(i, lanes.length, 0);
    }
    return new LaneEnumerator(context, lanes);
  }

  @Override
  public SourceSplitEnumerator<Lane, Lane[]> restoreEnumerator(
      SourceSplitEnumerator.Context<Lane> context, Lane[] unassigned) {
    return new LaneEnumerator(context, unassigned);
  }
}
