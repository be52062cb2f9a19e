package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.engine.DeliveryThread;
import io.cloudconnectors.core.engine.TaskContexts;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.buffer.PendingEntry;
import io.cloudconnectors.core.sink.buffer.TableBuffer;
import io.cloudconnectors.core.sink.buffer.Target;
import io.cloudconnectors.core.sink.buffer.WriteLimits;
import io.cloudconnectors.core.sink.buffer.WritePipeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.sink.MultiTableResourceManager;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.SupportMultiTableSinkWriter;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * The engine's view of one table's way into the {@link WritePipeline}.
 *
 * <p>Engines call it from several threads, close it twice, and swallow some of what it throws. So
 * every failure goes to the pipeline, which throws it again from each later call.
 */
@Slf4j
final class PipelineWriter
    implements SinkWriter<SeaTunnelRow, Void, WriterState>,
        SupportMultiTableSinkWriter<WritePipeline> {
  private final PipelineSink sink;
  private final SinkWriter.Context context;
  private final WriterSlot slot;
  private final SinkSession session;
  private final Shared<UUID, LocalWriters>.Lease neighbours;
  private final Replicas replicas;
  private final Target target;
  private final UpdateJoiner updates;
  private final DeliveryThread delivery = new DeliveryThread();
  private final int width;

  /** Whether changes of one key, and so the halves of an update, may go to different tasks. */
  private final boolean keysAreScattered;

  /** It is null if a bad row fails the job. */
  private final @Nullable RowLetters letters;

  private WritePipeline pipeline;
  private TableBuffer buffer;

  /** Whether no row has come since the last checkpoint, as is so when a job ends in good order. */
  private boolean checkpointed;

  /** Whether the writer was closed after the last row that its job will ever have. */
  private boolean inputEnded;

  private boolean closed;

  PipelineWriter(PipelineSink sink, SinkWriter.Context context) {
    this.sink = sink;
    this.context = context;
    this.slot = sink.slot(context);
    this.width = sink.upstream().fields().size();
    this.letters = sink.settings().badRows().records() ? new RowLetters(sink.upstream()) : null;
    this.session = sink.table().open();
    WriteLimits limits;
    try {
      this.keysAreScattered =
          !session.keyFields().isEmpty() && TaskContexts.dealsRowsInTurn(context);
      this.replicas = sink.replicas(session.keyFields());
      limits = sink.limits(session, context);
      this.pipeline = sink.pipeline(context);
    } catch (RuntimeException e) {
      session.release().run();
      throw e;
    }
    this.neighbours = LocalWriters.of(sink.id());
    this.target =
        new Target(
            sink.table().name(),
            session.sender(),
            sink.table().retries(),
            limits,
            neighbours.get().activity());
    this.buffer = pipeline.join(target);
    this.updates = new UpdateJoiner(session.changelog(), this::encode, this::enqueue);
  }

  /**
   * Takes over from a checkpoint's writers. The list is empty if the engine has none for this one.
   */
  synchronized void restore(List<WriterState> given) {
    try {
      List<WriterState> states = new ArrayList<>(given);
      states.addAll(DroppedStates.claim(sink.stateOwner(), slot));
      new WriterRestore(
              target.name(),
              target.retries(),
              sink.upstream().fields(),
              slot,
              session.state(),
              neighbours.get(),
              updates)
          .restore(states);
      pipeline.drain();
    } catch (IOException | InterruptedException | RuntimeException e) {
      release();
      throw ConnectorException.from("restore the writer of " + target.name(), e);
    }
  }

  private PendingEntry encode(SeaTunnelRow row) {
    return new PendingEntry(
        session.encoder().encode(row), letters == null ? null : letters.of(row));
  }

  private void enqueue(PendingEntry entry, @Nullable PendingEntry secondHalf) {
    pipeline.write(buffer, entry, secondHalf);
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
    buffer = pipeline.join(target);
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
      checkpointed = false;
      delivery.delivers();
      if (closed) {
        writeLate(row);
      } else if (!sink.siblings().isForSibling(row)) {
        if (row.getArity() != width) {
          throw refuseSchemaChange("a row has " + row.getArity() + " fields in place of " + width);
        }
        replicas.check(row);
        if (keysAreScattered && row.getRowKind() != RowKind.INSERT) {
          throw refuseScatteredChangelog();
        }
        writeOrRecord(row);
      }
    } catch (Throwable e) {
      throw pipeline.fail(ConnectorException.from("write to " + target.name(), e));
    }
  }

  /**
   * Fails the job, since encoders find values by position and would store them under wrong names.
   */
  synchronized ConnectorException refuseSchemaChange(String sign) {
    return pipeline.fail(
        ConnectorException.invalidJob(
            "Cannot write to "
                + target.name()
                + ": the schema of the upstream table "
                + sink.upstream().name()
                + " has changed ("
                + sign
                + "), and this sink does not follow schema changes; start the job afresh, so that it is planned with the new columns"));
  }

  private ConnectorException refuseScatteredChangelog() {
    return ConnectorException.invalidJob(
        "Cannot write to "
            + target.name()
            + " in order: Flink deals the updates and deletes of one key to different tasks; set parallelism in the sink's block to that of the source, or to 1");
  }

  private void writeOrRecord(SeaTunnelRow row) {
    try {
      updates.write(row);
    } catch (ConnectorException e) {
      // The failure may be the pipeline's own, and not this row's.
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
        byte[] state = session.state().snapshot();
        if (state.length > 0) {
          late.session.state().restore(state);
        }
        late.write(row);
        late.finish(inputEnded);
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
      if (updates.heldRow() != null && sink.upstream().ours() && !delivery.holdsRow()) {
        // Our sources keep an update whole, and may give the key to another task after this.
        updates.writeHeld();
      }
      updates.checkpoint(Ticker.now());
      pipeline.drain();
      if (sink.movesKeysAtCheckpoints(slot)) {
        pipeline.waitOutUnanswered(buffer);
      }
      checkpointed = true;
    }
    return Optional.empty();
  }

  /**
   * Zeta's multi-table writer can deliver a row of this checkpoint after {@link #prepareCommit}.
   */
  @Override
  public synchronized List<WriterState> snapshotState(long checkpointId) throws IOException {
    // This is the only call that is sure to come on the task's own thread.
    pipeline.watch(Thread.currentThread());
    prepareCommit();
    long doubtLeft = TimeUnit.NANOSECONDS.toMillis(pipeline.settledAt(buffer) - Ticker.now());
    WriterState state =
        new WriterState(
            sink.stateOwner(),
            slot,
            session.state().snapshot(),
            null,
            doubtLeft > 0 ? System.currentTimeMillis() + doubtLeft + 1 : 0);

    List<WriterState> states = new ArrayList<>(Collections.nCopies(WriterRestore.COPIES, state));
    SeaTunnelRow held = updates.heldRow();
    // A row that is about to arrive settles the half, which a restore must then not write again.
    if (held != null && !delivery.holdsRow()) {
      states.set(0, state.withHeldRow(SavedRows.save(held, sink.upstream().fields())));
    }
    return states;
  }

  /** On Spark this takes the place of {@link #close}. */
  @Override
  public void abortPrepare() {
    pipeline.fail(
        ConnectorException.failedCall("The engine aborted the write to " + target.name(), null));
    release();
  }

  @Override
  public synchronized void close() {
    try {
      pipeline.check();
      if (!closed) {
        inputEnded = checkpointed && sink.endsWithItsInput() && !pipeline.isGivenUp();
        finish(inputEnded);
      }
    } finally {
      release();
    }
  }

  /** Stores what is left. A half that is held has no other coming only if the input has ended. */
  private synchronized void finish(boolean noMoreRows) {
    if (noMoreRows) {
      updates.writeHeld();
    } else if (updates.heldRow() != null) {
      log.warn(
          "The job stops after the first half of an update to {}, which is not written unless the job is restored",
          target.name());
    }
    pipeline.drain();
  }

  private synchronized void release() {
    if (!closed) {
      closed = true;
      neighbours.close();
      pipeline.leave(session.release());
    }
  }
}
