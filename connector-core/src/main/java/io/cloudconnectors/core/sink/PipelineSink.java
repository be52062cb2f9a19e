package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Engine;
import io.cloudconnectors.core.RateLimit;
import io.cloudconnectors.core.report.Meters;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.sink.SaveModeHandler;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.SupportMultiTableSink;
import org.apache.seatunnel.api.sink.SupportSaveMode;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;

/** The sink of every connector. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
class PipelineSink implements SeaTunnelSink<SeaTunnelRow, Void, Void, Void>, SupportSaveMode {
  private static final long serialVersionUID = 1L;

  private final String plugin;

  @Getter(AccessLevel.PACKAGE)
  private final Upstream upstream;

  @Getter(AccessLevel.PACKAGE)
  private final SinkTable table;

  @Getter(AccessLevel.PACKAGE)
  private final SinkSettings settings;

  @Getter(AccessLevel.PACKAGE)
  private final Siblings siblings;

  static PipelineSink of(
      String plugin, Upstream upstream, SinkTable table, SinkSettings settings, Siblings siblings) {
    return Engine.joinsSinksOfSeveralTables()
        ? new Joinable(plugin, upstream, table, settings, siblings)
        : new PipelineSink(plugin, upstream, table, settings, siblings);
  }

  @Override
  public String getPluginName() {
    return plugin;
  }

  /** Flink applies the save modes again when a job resumes, and does not say that it resumes. */
  @Override
  public void setJobContext(JobContext job) {
    if (Engine.current() == Engine.FLINK
        && job.getJobMode() != JobMode.BATCH
        && settings.dataMode() == SinkSettings.DataMode.DROP_DATA) {
      throw ConnectorException.invalidJob(
          "data_save_mode = DROP_DATA cannot be used in a streaming job on Flink, which would empty "
              + table.name()
              + " again at each start from a savepoint; empty it with a batch job, and use APPEND_DATA");
    }
  }

  @Override
  public Optional<SaveModeHandler> getSaveModeHandler() {
    return Optional.of(
        new SaveModes(
            plugin, table, settings, upstream.path(), this::checkRecreated, this::checkRowsFit));
  }

  private void checkRecreated() {
    checkEngine(table.keyFieldsIfRecreated());
  }

  private void checkRowsFit() {
    SinkSession session = table.open();
    try {
      checkEngine(session.keyFields());
    } finally {
      session.release().run();
    }
  }

  /** Refuses at the job's start what each writer would refuse later. */
  private void checkEngine(List<Integer> keyFields) {
    replicas(keyFields);
    if (isLimited() && !Engine.joinsSinksOfSeveralTables() && settings.parallelism() == null) {
      throw unknownParallelism();
    }
  }

  WritePipeline pipeline(SinkWriter.Context context) {
    Meters meters = new Meters("CloudSink", context.getMetricsContext());
    return new WritePipeline(
        settings, new WriteReport(plugin + " sink", settings.badRows(), meters), System::nanoTime);
  }

  /** Tasks cannot talk to each other, so each gets an equal share of the job's rates. */
  Quota quota(SinkSession session, SinkWriter.Context context) {
    if (!isLimited()) {
      return Quota.unlimited();
    }
    OptionalInt writers = Engine.writers(context);
    Integer declared = settings.parallelism();
    int tasks;
    if (writers.isPresent()) {
      tasks = Math.max(1, writers.getAsInt() / settings.replicas());
    } else if (declared != null && !Engine.exceeds(context, declared)) {
      tasks = declared;
    } else {
      throw unknownParallelism();
    }
    return new Quota(
        settings.maxRowsPerSecond() / tasks, session.sender().unitsPerSecond() / tasks);
  }

  private boolean isLimited() {
    return settings.maxRowsPerSecond() < RateLimit.NONE || table.limitsCapacity();
  }

  private ConnectorException unknownParallelism() {
    return ConnectorException.invalidJob(
        plugin
            + " sink: this SeaTunnel does not tell a sink among how many tasks to share a rate limit; set parallelism in the sink's block to that of the job");
  }

  Replicas replicas(List<Integer> keyFields) {
    return new Replicas(table.name(), upstream, keyFields, settings);
  }

  @Override
  public SinkWriter<SeaTunnelRow, Void, Void> createWriter(SinkWriter.Context context) {
    return SchemaChangeProxy.around(new PipelineWriter(this, context));
  }

  /** Lets the engine run the sinks of many tables in one task. */
  private static final class Joinable extends PipelineSink implements SupportMultiTableSink {
    private static final long serialVersionUID = 1L;

    Joinable(
        String plugin,
        Upstream upstream,
        SinkTable table,
        SinkSettings settings,
        Siblings siblings) {
      super(plugin, upstream, table, settings, siblings);
    }
  }
}
