package io.cloudconnectors.core.contract;

import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.sink.runtime.WriterState;
import io.cloudconnectors.core.standin.LedgerRow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.common.metrics.MetricsContext;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.sink.DefaultSinkWriterContext;
import org.apache.seatunnel.api.sink.MultiTableResourceManager;
import org.apache.seatunnel.api.sink.SaveModeExecuteWrapper;
import org.apache.seatunnel.api.sink.SaveModeHandler;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.SupportMultiTableSinkWriter;
import org.apache.seatunnel.api.sink.SupportSaveMode;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.event.SchemaChangeEvent;
import org.apache.seatunnel.api.table.factory.TableSinkFactoryContext;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;

/** Drives a sink as an engine does: builds it, applies the save modes, and opens one writer. */
public final class SinkRun implements AutoCloseable {
  private final SinkWriter<SeaTunnelRow, Tally, WriterState> writer;
  private final Metrics metrics = new Metrics();

  public SinkRun(PipelineSinkFactory factory, Map<String, Object> options, CatalogTable upstream)
      throws Exception {
    this(
        build(factory, options, upstream, new JobContext().setJobMode(JobMode.BATCH)),
        0,
        1,
        List.of());
  }

  /** Opens one writer of a sink that has been built. */
  public SinkRun(
      SeaTunnelSink<SeaTunnelRow, WriterState, Tally, Tally> sink,
      int index,
      int parallelism,
      List<WriterState> states)
      throws Exception {
    SinkWriter.Context context =
        new DefaultSinkWriterContext(index, parallelism) {
          @Override
          public MetricsContext getMetricsContext() {
            return metrics;
          }
        };
    writer =
        states.isEmpty()
            ? Tables.shipped(sink).createWriter(context)
            : Tables.shipped(sink).restoreWriter(context, states);
  }

  /** Does what the engine's client does, the save modes included. */
  public static SeaTunnelSink<SeaTunnelRow, WriterState, Tally, Tally> build(
      PipelineSinkFactory factory,
      Map<String, Object> options,
      CatalogTable upstream,
      JobContext job)
      throws Exception {
    SeaTunnelSink<SeaTunnelRow, WriterState, Tally, Tally> sink =
        factory
            .createSink(
                new TableSinkFactoryContext(
                    upstream, ReadonlyConfig.fromMap(options), SinkRun.class.getClassLoader()))
            .createSink();
    sink.setJobContext(job);
    try (SaveModeHandler handler =
        ((SupportSaveMode) Tables.shipped(sink)).getSaveModeHandler().orElseThrow()) {
      handler.open();
      new SaveModeExecuteWrapper(handler).execute();
    }
    return sink;
  }

  /** Runs a whole job. */
  public static void write(
      PipelineSinkFactory factory,
      Map<String, Object> options,
      CatalogTable upstream,
      List<SeaTunnelRow> rows)
      throws Exception {
    try (SinkRun run = new SinkRun(factory, options, upstream)) {
      for (SeaTunnelRow row : rows) {
        run.write(row);
      }
      run.checkpoint();
    }
  }

  /** Puts the writers into one task, as Zeta does with those of several tables. */
  @SuppressWarnings("unchecked")
  public static void share(List<SinkRun> runs) {
    List<SupportMultiTableSinkWriter<Object>> writers =
        runs.stream().map(run -> (SupportMultiTableSinkWriter<Object>) run.writer).toList();
    MultiTableResourceManager<Object> resources =
        writers.get(0).initMultiTableResourceManager(runs.size(), 1);
    writers.forEach(writer -> writer.setMultiTableResourceManager(resources, 0));
  }

  public SinkWriter<SeaTunnelRow, Tally, WriterState> writer() {
    return writer;
  }

  public void write(SeaTunnelRow row) throws IOException {
    writer.write(row);
  }

  public void write(LedgerRow row) throws IOException {
    write(Tables.row(RowKind.INSERT, row));
  }

  public void writeAll(List<LedgerRow> rows) throws IOException {
    for (LedgerRow row : rows) {
      write(row);
    }
  }

  /** Announces a schema change, as Zeta does between two checkpoints. */
  public void alter(Function<TableIdentifier, SchemaChangeEvent> change) throws IOException {
    writer.applySchemaChange(change.apply(Tables.LEDGER.getTableId()));
  }

  public long metric(String name) {
    return metrics.get(name);
  }

  public void checkpoint() throws IOException {
    writer.prepareCommit();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
