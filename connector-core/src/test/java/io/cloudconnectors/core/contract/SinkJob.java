package io.cloudconnectors.core.contract;

import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.sink.DefaultSinkWriterContext;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.multitablesink.MultiTableCommitInfo;
import org.apache.seatunnel.api.sink.multitablesink.MultiTableSink;
import org.apache.seatunnel.api.sink.multitablesink.MultiTableState;
import org.apache.seatunnel.api.table.factory.MultiTableFactoryContext;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;

/**
 * One run of a sink as Zeta 2.3.8 makes it, through SeaTunnel's own multi-table sink: several
 * tasks, whose states can be restored at another parallelism.
 */
public final class SinkJob implements AutoCloseable {
  /** Zeta keeps a job's id when it restores the job. */
  private static final long JOB_ID = 1;

  private final MultiTableSink sink;
  private final String tableId;
  private final List<SinkWriter<SeaTunnelRow, MultiTableCommitInfo, MultiTableState>> tasks =
      new ArrayList<>();

  /**
   * Starts a streaming job.
   *
   * @param checkpoint each earlier task's state; empty for a fresh job
   */
  @SuppressWarnings("rawtypes")
  public SinkJob(
      PipelineSinkFactory factory,
      Map<String, Object> options,
      int parallelism,
      List<byte[]> checkpoint)
      throws Exception {
    tableId = Tables.LEDGER.getTableId().toTablePath().toString();
    SeaTunnelSink own =
        SinkRun.build(
            factory, options, Tables.LEDGER, new JobContext(JOB_ID).setJobMode(JobMode.STREAMING));
    sink =
        new MultiTableSink(
            new MultiTableFactoryContext(
                ReadonlyConfig.fromMap(options),
                getClass().getClassLoader(),
                Map.of(tableId, own)));
    // Zeta restores all tasks at once, each on a thread of its own.
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var started =
          IntStream.range(0, parallelism)
              .mapToObj(task -> threads.submit(() -> start(task, parallelism, checkpoint)))
              .toList();
      for (var task : started) {
        tasks.add(task.get());
      }
    }
  }

  private SinkWriter<SeaTunnelRow, MultiTableCommitInfo, MultiTableState> start(
      int task, int parallelism, List<byte[]> checkpoint) throws IOException {
    List<MultiTableState> states = new ArrayList<>();
    for (int earlier = task; earlier < checkpoint.size(); earlier += parallelism) {
      states.add(
          sink.getWriterStateSerializer().orElseThrow().deserialize(checkpoint.get(earlier)));
    }
    SinkWriter.Context context = new DefaultSinkWriterContext(task, parallelism);
    return states.isEmpty() ? sink.createWriter(context) : sink.restoreWriter(context, states);
  }

  public void write(int task, RowKind kind, LedgerRow values) throws Exception {
    SeaTunnelRow row = Tables.row(kind, values);
    row.setTableId(tableId);
    tasks.get(task).write(row);
  }

  /** Returns each task's state. */
  public List<byte[]> checkpoint() throws Exception {
    List<byte[]> states = new ArrayList<>();
    for (var task : tasks) {
      task.prepareCommit();
      // The multi-table writer does not wait for a row that it has dequeued and not yet delivered.
      Thread.sleep(50);
      states.add(
          sink.getWriterStateSerializer()
              .orElseThrow()
              .serialize(task.snapshotState(1).getFirst()));
    }
    return states;
  }

  @Override
  public void close() throws IOException {
    for (var task : tasks) {
      task.close();
    }
  }
}
