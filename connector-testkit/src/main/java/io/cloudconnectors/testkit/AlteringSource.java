package io.cloudconnectors.testkit;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.source.Boundedness;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;
import org.apache.seatunnel.api.source.SupportParallelism;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.PhysicalColumn;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/**
 * Emits the {@link Alterations} as a CDC source does: from one reader, with a checkpoint on each
 * side of a change, and after a restore from another reader than before.
 */
public final class AlteringSource
    implements SeaTunnelSource<SeaTunnelRow, Lane, Lane[]>, SupportParallelism {
  private static final long serialVersionUID = 1L;

  /** A step is the checkpoint before its change, the change, and its rows. */
  private static final int PHASES = 3;

  private final ArrayList<CatalogTable> tables = new ArrayList<>();
  private final String gates;

  AlteringSource(ReadonlyConfig options) {
    String[] names =
        Alterations.COLUMNS.get(options.get(AlteringFactory.PLANNED_STEP)).toArray(new String[0]);
    SeaTunnelRowType type =
        new SeaTunnelRowType(
            names,
            Collections.nCopies(names.length, BasicType.STRING_TYPE)
                .toArray(new SeaTunnelDataType<?>[0]));
    options.get(GeneratorFactory.TABLES).forEach(name -> tables.add(Generator.table(name, type)));
    gates = options.get(AlteringFactory.GATES);
  }

  @Override
  public String getPluginName() {
    return AlteringFactory.NAME;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.UNBOUNDED;
  }

  @Override
  public List<CatalogTable> getProducedCatalogTables() {
    return tables;
  }

  @Override
  public SourceReader<SeaTunnelRow, Lane> createReader(SourceReader.Context context) {
    return new Reader();
  }

  @Override
  public SourceSplitEnumerator<Lane, Lane[]> createEnumerator(
      SourceSplitEnumerator.Context<Lane> context) {
    return new LaneEnumerator(context, new Lane[] {new Lane(0, 1, PHASES - 1)});
  }

  @Override
  public SourceSplitEnumerator<Lane, Lane[]> restoreEnumerator(
      SourceSplitEnumerator.Context<Lane> context, Lane[] unassigned) {
    return new LaneEnumerator(context, unassigned);
  }

  private static void alter(int step, TableIdentifier table, Collector<SeaTunnelRow> output) {
    if (step == 1) {
      SchemaEvents.announce(output, table, "Add", text("c"), true, null);
    } else if (step == 2) {
      SchemaEvents.announce(output, table, "Change", "a", text("d"), false, "b");
    } else if (step == 3) {
      SchemaEvents.announce(output, table, "Drop", "b");
    } else {
      SchemaEvents.announce(output, table, "Modify", text("c"), false, "d");
    }
  }

  private static Column text(String name) {
    return PhysicalColumn.of(name, BasicType.STRING_TYPE, 0L, true, null, null);
  }

  private static void write(int step, TableIdentifier table, Collector<SeaTunnelRow> output) {
    BiConsumer<RowKind, Map<String, String>> emit =
        (kind, values) -> {
          SeaTunnelRow row = new SeaTunnelRow(values.values().toArray());
          row.setRowKind(kind);
          row.setTableId(table.toTablePath().toString());
          output.collect(row);
        };
    for (int key = 0; key < Alterations.KEYS; key++) {
      for (int round = 1;
          round <= Alterations.ROUNDS && step <= Alterations.lastStepOf(key);
          round++) {
        emit.accept(RowKind.UPDATE_BEFORE, Alterations.row(key, step, round - 1));
        emit.accept(RowKind.UPDATE_AFTER, Alterations.row(key, step, round));
      }
      if (step == Alterations.LAST_STEP && Alterations.isDeletedAtTheEnd(key)) {
        emit.accept(RowKind.DELETE, Alterations.row(key, step, Alterations.ROUNDS));
      }
    }
  }

  private final class Reader implements SourceReader<SeaTunnelRow, Lane> {
    private volatile @Nullable Lane lane;

    @Override
    public void pollNext(Collector<SeaTunnelRow> output) {
      synchronized (output.getCheckpointLock()) {
        Lane at = lane;
        int step = at == null ? 0 : (int) at.next() / PHASES;
        if (at == null || step > Alterations.LAST_STEP || new File(gates, "" + step).exists()) {
          return;
        }
        if (at.next() % PHASES == 0) {
          output.markSchemaChangeBeforeCheckpoint();
        } else if (at.next() % PHASES == 1) {
          tables.forEach(table -> alter(step, table.getTableId(), output));
          output.markSchemaChangeAfterCheckpoint();
        } else {
          tables.forEach(table -> write(step, table.getTableId(), output));
        }
        lane = at.withNext(at.next() + 1);
      }
    }

    @Override
    public List<Lane> snapshotState(long checkpointId) {
      Lane at = lane;
      return at == null
          ? new ArrayList<>()
          : new ArrayList<>(Collections.singleton(new Lane(at.index() + 1, 1, at.next())));
    }

    @Override
    public void addSplits(List<Lane> assigned) {
      // After a restore on Zeta the lane can arrive twice, and must not step back.
      if (lane == null) {
        lane = assigned.get(0);
      }
    }

    @Override
    public void handleNoMoreSplits() {}

    @Override
    public void open() {}

    @Override
    public void notifyCheckpointComplete(long checkpointId) {}

    @Override
    public void close() {}
  }
}
