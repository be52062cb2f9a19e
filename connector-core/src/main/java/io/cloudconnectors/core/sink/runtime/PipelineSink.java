package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.Engine;
import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.engine.JobFile;
import io.cloudconnectors.core.engine.ReadOnlyJobs;
import io.cloudconnectors.core.engine.TaskContexts;
import io.cloudconnectors.core.engine.ZetaCluster;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.sink.SinkMode;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.buffer.WriteLimits;
import io.cloudconnectors.core.sink.buffer.WritePipeline;
import io.cloudconnectors.core.sink.buffer.WriteReport;
import io.cloudconnectors.core.verify.VerifyOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.WeakHashMap;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.serialization.Serializer;
import org.apache.seatunnel.api.sink.SaveModeHandler;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SinkAggregatedCommitter;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.SupportMultiTableSink;
import org.apache.seatunnel.api.sink.SupportSaveMode;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;

/** The sink of every connector. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
class PipelineSink
    implements SeaTunnelSink<SeaTunnelRow, WriterState, Tally, Tally>, SupportSaveMode {
  private static final long serialVersionUID = 1L;
  private static final Map<JobContext, String> RUNS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final SinkIdentity identity;
  private final JobOptions options;

  @Getter(AccessLevel.PACKAGE)
  private final Upstream upstream;

  @Getter(AccessLevel.PACKAGE)
  private final SinkTable table;

  @Getter(AccessLevel.PACKAGE)
  private final SinkSettings settings;

  @Getter(AccessLevel.PACKAGE)
  private final SiblingTableFilter siblings;

  /** It is the same in all of this sink's tasks, and in no other sink's. */
  @Getter(AccessLevel.PACKAGE)
  private final UUID id = UUID.randomUUID();

  /**
   * Whether the source of a restored job goes on with the schema of its checkpoint, and announces
   * what has changed since. If the job's text cannot be found, a source that has read its schema
   * from a database is taken to do so.
   */
  @Getter(AccessLevel.PACKAGE)
  private final boolean sourceKeepsItsSchema;

  /**
   * It is the same in all sinks of one submitted job, through its restarts. A job that is restored
   * from a savepoint keeps its id, but not this.
   */
  @Getter(AccessLevel.PACKAGE)
  private String run = "";

  private String jobId = "";
  private JobMode jobMode = JobMode.BATCH;

  static PipelineSink of(
      SinkIdentity identity,
      JobOptions options,
      Upstream upstream,
      SinkTable table,
      SiblingTableFilter siblings,
      boolean sourceKeepsItsSchema) {
    return EngineFeatures.CURRENT.joinsSinksOfSeveralTables()
        ? new Joinable(identity, options, upstream, table, siblings, sourceKeepsItsSchema)
        : new PipelineSink(
            identity,
            options,
            upstream,
            table,
            SinkSettings.from(options),
            siblings,
            sourceKeepsItsSchema);
  }

  /** Only Zeta delivers them. */
  boolean mayMeetSchemaChanges() {
    return Engine.current() == Engine.ZETA;
  }

  /** Our own sources start from the planned schema again when they are restored. */
  boolean keepsSchemas() {
    return mayMeetSchemaChanges() && !upstream.ours();
  }

  SinkTable tableFor(Upstream rows) {
    return rows.asPlanned() ? table : table.replanned(options, rows);
  }

  /** The caller must release the session. */
  SinkSession open(Upstream rows) {
    return settings.mode().changesTheTable()
        ? tableFor(rows).open()
        : DryRun.of(tableFor(rows), settings).session();
  }

  VerifyOptions verifyOptions() {
    return VerifyOptions.from(options);
  }

  /**
   * A committer is a further step of the job, which Flink's savepoints of a job that writes do not
   * have. Zeta needs none.
   */
  boolean usesCommitter() {
    return jobMode == JobMode.BATCH
        && (Engine.current() == Engine.SPARK
            || (Engine.current() == Engine.FLINK && settings.mode() != SinkMode.WRITE));
  }

  /** A writer calls this at its start and at each checkpoint, since the note expires. */
  void noteIfReadOnly() {
    if (!settings.mode().changesTheTable()) {
      ReadOnlyJobs.add(jobId);
    }
  }

  boolean isStoppingWithSavepoint() {
    return ZetaCluster.isTakingSavepoint(jobId);
  }

  @Override
  public String getPluginName() {
    return identity.plugin();
  }

  /** This overrides a method that the version which we compile against does not have. */
  public Optional<CatalogTable> getWriteCatalogTable() {
    return Optional.of(identity.written());
  }

  /** Flink applies the save modes again when a job resumes, and does not say that it resumes. */
  @Override
  public void setJobContext(JobContext job) {
    jobId = job.getJobId();
    jobMode = job.getJobMode();
    run = RUNS.computeIfAbsent(job, same -> UUID.randomUUID().toString());
    if (settings.mode().compares() && jobMode != JobMode.BATCH) {
      throw options.invalid(
          "sink_mode = "
              + settings.mode().spelling()
              + " needs an input that ends; set job.mode = BATCH in env");
    }
    if (!EngineFeatures.CURRENT.keepsRowKinds() && !upstream.ours()) {
      JobFile.changelogSource()
          .ifPresent(source -> {
            throw ConnectorException.invalidJob(
                "Cannot write to "
                    + table.name()
                    + ": the source "
                    + source
                    + " emits deletes, which this SeaTunnel would turn into inserts on Spark; use Zeta or Flink");
          });
    }
    if (settings.mode() == SinkMode.WRITE
        && Engine.current() == Engine.FLINK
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
            identity, table, settings, upstream.path(), this::checkRecreated, this::checkRowsFit));
  }

  private void checkRecreated() {
    checkEngine(table.keyFieldsIfRecreated());
  }

  private void checkRowsFit() {
    SinkSession session = open(upstream);
    try {
      checkEngine(session.keyFields());
    } finally {
      session.release().run();
    }
  }

  /** Refuses at the job's start what each writer would refuse later. */
  private void checkEngine(List<Integer> keyFields) {
    new Replicas(table.name(), upstream, keyFields, settings);
    if (isLimited() && !EngineFeatures.CURRENT.countsWriters() && settings.parallelism() == null) {
      throw unknownParallelism();
    }
  }

  WritePipeline pipeline(SinkWriter.Context context) {
    if (usesCommitter() && TaskContexts.flinkTakesCheckpoints(context)) {
      throw options.invalid(
          "on Flink, sink_mode = "
              + settings.mode().spelling()
              + " cannot tell a checkpoint from the job's end; remove checkpoint.interval from env");
    }
    Meters meters = new Meters(Meters.SINK, context.getMetricsContext());
    WriteReport report =
        new WriteReport(
            getPluginName() + " sink",
            settings.mode() == SinkMode.DRY_RUN ? BadRowPolicy.FAIL : settings.badRows(),
            meters);
    if (Engine.current() == Engine.ZETA) {
      report.adviseOnCheckpoints(upstream.ours());
    }
    return new WritePipeline(settings, report);
  }

  /** Tasks cannot talk to each other, so each gets an equal share of the job's rates. */
  WriteLimits limits(Sender sender, SinkWriter.Context context) {
    if (!isLimited()) {
      return WriteLimits.none();
    }
    WriterSlot slot = slot(context);
    Integer declared = settings.parallelism();
    int tasks;
    if (slot.writers() != WriterSlot.UNKNOWN) {
      tasks = Math.max(1, slot.writers() / slot.replicas());
    } else if (declared != null && !TaskContexts.exceeds(context, declared)) {
      tasks = declared;
    } else {
      throw unknownParallelism();
    }
    return new WriteLimits(settings.maxRowsPerSecond() / tasks, sender.unitsPerSecond() / tasks);
  }

  private boolean isLimited() {
    return settings.maxRowsPerSecond() < JobOptions.UNLIMITED || table.limitsCapacity();
  }

  private ConnectorException unknownParallelism() {
    return ConnectorException.invalidJob(
        getPluginName()
            + " sink: this SeaTunnel does not tell a sink among how many tasks to share a rate limit; set parallelism in the sink's block to that of the job");
  }

  WriterSlot slot(SinkWriter.Context context) {
    return new WriterSlot(
        context.getIndexOfSubtask(),
        TaskContexts.writers(context).orElse(WriterSlot.UNKNOWN),
        EngineFeatures.CURRENT.joinsSinksOfSeveralTables() ? settings.replicas() : 1);
  }

  /** Zeta keeps a job's id when it restores the job. Flink makes a new one. */
  String stateOwner() {
    return (Engine.current() == Engine.FLINK ? "" : jobId) + " " + upstream.path();
  }

  /**
   * Whether a key may go to another task once a checkpoint is complete, as it does from a snapshot
   * to its stream and from a shard to its children. That task knows nothing of this one's requests.
   */
  boolean movesKeysAtCheckpoints(WriterSlot slot) {
    return jobMode != JobMode.BATCH && slot.writers() != slot.replicas();
  }

  /**
   * Whether a writer that is closed in good order has seen its last row. A streaming job is closed
   * in the same way after a savepoint, unless the engine is Spark, which restores no writer.
   */
  boolean endsWithItsInput() {
    return jobMode == JobMode.BATCH || Engine.current() == Engine.SPARK;
  }

  @Override
  public SinkWriter<SeaTunnelRow, Tally, WriterState> createWriter(SinkWriter.Context context) {
    return restoreWriter(context, Collections.emptyList());
  }

  @Override
  public SinkWriter<SeaTunnelRow, Tally, WriterState> restoreWriter(
      SinkWriter.Context context, List<WriterState> states) {
    List<WriterState> all = new ArrayList<>(states);
    all.addAll(DroppedStates.claim(stateOwner(), slot(context)));
    PipelineWriter writer = new PipelineWriter(this, context, all, null);
    writer.restore(all);
    return SchemaChangeProxy.around(writer);
  }

  @Override
  public Optional<Serializer<WriterState>> getWriterStateSerializer() {
    return Optional.of(WriterState.FORMAT);
  }

  @Override
  public Optional<SinkAggregatedCommitter<Tally, Tally>> createAggregatedCommitter() {
    return usesCommitter() ? Optional.of(new TallyCommitter(this)) : Optional.empty();
  }

  @Override
  public Optional<Serializer<Tally>> getCommitInfoSerializer() {
    return usesCommitter() ? Optional.of(Tally.FORMAT) : Optional.empty();
  }

  @Override
  public Optional<Serializer<Tally>> getAggregatedCommitInfoSerializer() {
    return getCommitInfoSerializer();
  }

  /** Lets the engine run the sinks of many tables in one task. */
  private static final class Joinable extends PipelineSink implements SupportMultiTableSink {
    private static final long serialVersionUID = 1L;

    Joinable(
        SinkIdentity identity,
        JobOptions options,
        Upstream upstream,
        SinkTable table,
        SiblingTableFilter siblings,
        boolean sourceKeepsItsSchema) {
      super(
          identity,
          options,
          upstream,
          table,
          SinkSettings.from(options),
          siblings,
          sourceKeepsItsSchema);
    }
  }
}
