package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.ConnectorException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.seatunnel.api.sink.MultiTableResourceManager;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.SupportMultiTableSinkWriter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * The engine's view of one table's way into the {@link WritePipeline}.
 *
 * <p>Engines call it from several threads, close it twice, and swallow some of what it throws. So
 * every failure goes to the pipeline, which throws it again from each later call.
 */
final class PipelineWriter
    implements SinkWriter<SeaTunnelRow, Void, Void>, SupportMultiTableSinkWriter<WritePipeline> {
  private final PipelineSink sink;
  private final SinkSession session;
  private final SinkWriter.Context context;
  private final Replicas replicas;
  private final Quota quota;
  private final int width;

  /** Null if a bad row fails the job. */
  private final @Nullable RowLetters letters;

  private WritePipeline pipeline;
  private Outbox outbox;
  private final Consumer<Entry> out = this::accept;
  private @Nullable SeaTunnelRow current;
  private boolean closed;

  PipelineWriter(PipelineSink sink, SinkWriter.Context context) {
    this.sink = sink;
    this.context = context;
    this.width = sink.upstream().fields().size();
    this.letters = sink.settings().badRows().records() ? new RowLetters(sink.upstream()) : null;
    this.session = sink.table().open();
    try {
      this.replicas = sink.replicas(session.keyFields());
      this.quota = sink.quota(session, context);
      this.pipeline = sink.pipeline(context);
    } catch (RuntimeException e) {
      session.release().run();
      throw e;
    }
    this.outbox = pipeline.join(sink.table().name(), session.sender(), quota);
  }

  private void accept(Entry entry) {
    for (Entry each = entry; letters != null && each != null; each = each.secondHalf) {
      each.letters = letters;
      each.row = each.row == null ? current : each.row;
    }
    pipeline.write(outbox, entry);
  }

  /** The engine asks one writer of a task for the pipeline that all of them are to share. */
  @Override
  public synchronized MultiTableResourceManager<WritePipeline> initMultiTableResourceManager(
      int tables, int queues) {
    Optional<WritePipeline> shared = Optional.of(pipeline);
    return new MultiTableResourceManager<WritePipeline>() {
      @Override
      public Optional<WritePipeline> getSharedResource() {
        return shared;
      }
    };
  }

  @Override
  public synchronized void setMultiTableResourceManager(
      MultiTableResourceManager<WritePipeline> resources, int queue) {
    WritePipeline own = pipeline;
    pipeline = resources.getSharedResource().orElse(own);
    outbox = pipeline.join(sink.table().name(), session.sender(), quota);
    own.leave(() -> {});
  }

  @Override
  public Optional<Integer> primaryKey() {
    return replicas.field();
  }

  @Override
  public synchronized void write(SeaTunnelRow row) {
    try {
      pipeline.check();
      if (closed) {
        writeLate(row);
      } else if (!sink.siblings().claim(row)) {
        if (row.getArity() != width) {
          throw refuseSchemaChange("a row has " + row.getArity() + " fields in place of " + width);
        }
        replicas.check(row);
        encode(row);
      }
    } catch (Throwable e) {
      throw pipeline.fail(ConnectorException.from("write to " + sink.table().name(), e));
    }
  }

  /**
   * Fails the job, since encoders find values by position and would store them under wrong names.
   */
  synchronized ConnectorException refuseSchemaChange(String sign) {
    return pipeline.fail(
        ConnectorException.invalidJob(
            "Cannot write to "
                + sink.table().name()
                + ": the schema of the upstream table "
                + sink.upstream().name()
                + " has changed ("
                + sign
                + "), and this sink does not follow schema changes; start the job afresh, so that it is planned with the new columns"));
  }

  private void encode(SeaTunnelRow row) {
    current = row;
    try {
      session.encoder().encode(row, out);
    } catch (ConnectorException e) {
      // The pipeline's own failure may have passed through the encoder, and is not this row's.
      pipeline.check();
      if (letters == null) {
        throw e;
      }
      pipeline.report().deadLetters().add(e, letters.of(row));
    }
  }

  /** Zeta's multi-table writer can deliver a row that it had already dequeued when it closed us. */
  private void writeLate(SeaTunnelRow row) {
    // It has also interrupted the thread that delivers.
    boolean interrupted = Thread.interrupted();
    try {
      PipelineWriter late = new PipelineWriter(sink, context);
      try {
        late.write(row);
        late.prepareCommit();
      } finally {
        late.release();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public synchronized Optional<Void> prepareCommit() {
    pipeline.check();
    if (!closed) {
      session.encoder().flush(out);
      pipeline.drain();
    }
    return Optional.empty();
  }

  /** The same writer can deliver a row of this checkpoint after {@link #prepareCommit}. */
  @Override
  public synchronized List<Void> snapshotState(long checkpointId) {
    // The only call that is sure to come on the task's own thread.
    pipeline.watch(Thread.currentThread());
    prepareCommit();
    return Collections.emptyList();
  }

  /** On Spark this takes the place of {@link #close}. */
  @Override
  public void abortPrepare() {
    pipeline.fail(
        ConnectorException.failedCall(
            "The engine aborted the write to " + sink.table().name(), null));
    release();
  }

  @Override
  public synchronized void close() {
    try {
      pipeline.check();
      if (!closed) {
        session.encoder().end(out);
        pipeline.drain();
      }
    } finally {
      release();
    }
  }

  private synchronized void release() {
    if (!closed) {
      closed = true;
      pipeline.leave(session.release());
    }
  }
}
