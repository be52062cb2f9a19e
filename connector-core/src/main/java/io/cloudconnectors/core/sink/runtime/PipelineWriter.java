package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.engine.DeliveryThread;
import io.cloudconnectors.core.engine.SchemaEvent;
import io.cloudconnectors.core.engine.TaskContexts;
import io.cloudconnectors.core.engine.ZetaSinkTask;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.ColumnChange;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.buffer.PendingEntry;
import io.cloudconnectors.core.sink.buffer.WritePipeline;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.RowWidth;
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
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/**
 * The engine's view of one table's way into the {@link WritePipeline}.
 *
 * <p>Engines call it from several threads, close it twice, and swallow some of what it throws. So
 * every failure goes to the pipeline, which throws it again from each later call.
 */
@Slf4j
final class PipelineWriter
    implements SinkWriter<SeaTunnelRow, Tally, WriterState>,
        SupportMultiTableSinkWriter<WritePipeline> {
  private final PipelineSink sink;
  private final SinkWriter.Context context;
  private final WriterSlot slot;
  private final ZetaSinkTask task;
  private final Shared<UUID, LocalWriters>.Lease neighbours;
  private final RestoredSchemas restoredSchemas;
  private final WriterOutput output;
  private final String table;
  private final DeliveryThread delivery = new DeliveryThread();

  /** The buffer sends with this session also after a schema change. */
  private final SinkSession firstSession;

  /** Whether changes of one key, and so the halves of an update, may go to different tasks. */
  private final boolean keysAreScattered;

  private RowWriter rows;

  /** Whether all tasks have been restored, and the schema is the newest that any of them had. */
  private boolean schemaIsSettled;

  /** Whether no row has come since the last checkpoint, as is so when a job ends in good order. */
  private boolean checkpointed;

  /** Whether the writer was closed after the last row that its job will ever have. */
  private boolean inputEnded;

  private boolean everCheckpointed;

  /**
   * Whether its tally is that of its whole input. A row may have come after the last checkpoint.
   */
  private boolean finished;

  private boolean closed;

  /**
   * Opens a writer, whose states the caller then gives to {@link #restore}.
   *
   * @param upstream the table as a writer that has been closed last had it; null for that of the
   *     states or the plan
   */
  PipelineWriter(
      PipelineSink sink,
      SinkWriter.Context context,
      List<WriterState> states,
      @Nullable Upstream upstream) {
    this.sink = sink;
    this.context = context;
    this.table = sink.table().name();
    this.slot = sink.slot(context);
    this.task = ZetaSinkTask.of(context);
    this.neighbours = LocalWriters.of(sink.id());
    this.schemaIsSettled = upstream != null;
    SinkSession opened = null;
    try {
      this.restoredSchemas = new RestoredSchemas(sink, neighbours.get());
      restoredSchemas.offer(states);
      this.rows =
          new RowWriter(
              sink, upstream == null ? restoredSchemas.newest() : upstream, this::enqueue);
      opened = rows.session();
      this.keysAreScattered =
          !opened.keyFields().isEmpty() && TaskContexts.dealsRowsInTurn(context);
      this.output = new WriterOutput(sink, opened, context, neighbours.get().activity());
    } catch (IOException | RuntimeException e) {
      if (opened != null) {
        opened.release().run();
      }
      neighbours.close();
      throw ConnectorException.from("open the writer of " + table, e);
    }
    this.firstSession = opened;
  }

  /**
   * Takes over from a checkpoint's writers. The list is empty if the engine has none for this one.
   */
  synchronized void restore(List<WriterState> states) {
    try {
      output.enlist(slot, states);
      new WriterRestore(
              table,
              sink.table().retries(),
              rows.upstream().fields(),
              slot,
              firstSession.state(),
              neighbours.get(),
              rows.updates())
          .restore(states);
      output.drain();
      if (!states.isEmpty() && sink.keepsSchemas()) {
        task.correctSourceType(
            sink.upstream().path().toString(),
            Field.names(sink.upstream().fields()),
            this::typeOfRows);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      release();
      throw ConnectorException.from("restore the writer of " + table, e);
    }
  }

  private synchronized SeaTunnelRowType typeOfRows(SeaTunnelRowType planned) {
    settleSchema();
    return rows.upstream().asPlanned()
        ? planned
        : RestoredSchemas.engineType(planned, rows.upstream().fields());
  }

  private void settleSchema() {
    if (!schemaIsSettled && !closed) {
      schemaIsSettled = true;
      try {
        Upstream newest = restoredSchemas.newest();
        if (!newest.schema().equals(rows.upstream().schema())) {
          switchTo(newest);
        }
      } catch (IOException | RuntimeException e) {
        throw output.pipeline().fail(ConnectorException.from("restore the writer of " + table, e));
      }
    }
  }

  /** The rows before the change are stored first, and none of their requests can land later. */
  synchronized void follow(SchemaEvent event) {
    try {
      settleSchema();
      List<ColumnChange> changes = ColumnChanges.of(event);
      if (!changes.isEmpty()) {
        SeaTunnelRow half = sink.upstream().ours() ? rows.updates().heldRow() : null;
        if (half == null) {
          rows.updates().writeHeld();
        }
        output.drain();
        output.pipeline().waitOutUnanswered(output.buffer());
        switchTo(rows.prepareFor(changes));
        if (half != null) {
          rows.updates().write(RowWidth.withWidth(half, rows.upstream().fields().size()));
        }
        log.info("{} now gets the fields {}", table, Field.names(rows.upstream().fields()));
      }
    } catch (BadValueException e) {
      throw output.pipeline().fail(rows.cannotFollow(String.valueOf(e.getMessage())));
    } catch (RuntimeException e) {
      throw output
          .pipeline()
          .fail(ConnectorException.from("follow a schema change in " + table, e));
    }
  }

  private void switchTo(Upstream changed) {
    RowWriter before = rows;
    rows = before.successor(changed);
    releaseUnlessFirst(before.session());
    Optional<Integer> key = rows.replicas().field();
    if (key.isPresent()
        && !key.equals(before.replicas().field())
        && !task.dealBy(changed.path().toString(), key.get())) {
      throw rows.cannotFollow(
          "it moves the field by which rows are dealt to replicas; set multi_table_sink_replica = 1");
    }
  }

  @SuppressWarnings("ReferenceEquality") // Each session has a client of its own.
  private void releaseUnlessFirst(SinkSession session) {
    if (session != firstSession) {
      session.release().run();
    }
  }

  private void enqueue(PendingEntry entry, @Nullable PendingEntry secondHalf) {
    output.write(entry, secondHalf);
  }

  /** The engine asks one writer of a task for the pipeline that all of them are to share. */
  @Override
  public synchronized MultiTableResourceManager<WritePipeline> initMultiTableResourceManager(
      int tables, int queues) {
    Optional<WritePipeline> shared = Optional.of(output.pipeline());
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
    output.moveTo(resources.getSharedResource().orElse(output.pipeline()));
  }

  @Override
  public Optional<Integer> primaryKey() {
    return rows.replicas().field();
  }

  @Override
  public synchronized void write(SeaTunnelRow row) {
    try {
      output.pipeline().check();
      checkpointed = false;
      delivery.delivers();
      if (closed) {
        writeLate(row);
      } else if (!sink.siblings().isForSibling(row)) {
        settleSchema();
        SeaTunnelRow fitted = rows.fitted(row);
        rows.replicas().check(row);
        if (keysAreScattered && row.getRowKind() != RowKind.INSERT) {
          throw refuseScatteredChangelog();
        }
        rows.writeOrRecord(fitted, output);
      }
    } catch (Throwable e) {
      throw output.pipeline().fail(ConnectorException.from("write to " + table, e));
    }
  }

  private ConnectorException refuseScatteredChangelog() {
    return ConnectorException.invalidJob(
        "Cannot write to "
            + table
            + " in order: Flink deals the updates and deletes of one key to different tasks; set parallelism in the sink's block to that of the source, or to 1");
  }

  /** Zeta's multi-table writer can deliver a row that it had already dequeued when it closed us. */
  private void writeLate(SeaTunnelRow row) {
    // It has also interrupted the thread that delivers.
    boolean interrupted = Thread.interrupted();
    try {
      PipelineWriter late =
          new PipelineWriter(sink, context, Collections.emptyList(), rows.upstream());
      try {
        late.rows.restore(rows.session().state());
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
  public synchronized Optional<Tally> prepareCommit() {
    flush();
    if (!sink.usesCommitter()) {
      return Optional.empty();
    }
    finish(true);
    return Optional.of(output.tally().ofEndedTask(true));
  }

  private void flush() {
    output.pipeline().check();
    if (!closed) {
      settleSchema();
      if (rows.updates().heldRow() != null && sink.upstream().ours() && !delivery.holdsRow()) {
        // Our sources keep an update whole, and may give the key to another task after this.
        rows.updates().writeHeld();
      }
      rows.updates().checkpoint(Ticker.now());
      output.drain();
      if (sink.movesKeysAtCheckpoints(slot)) {
        output.pipeline().waitOutUnanswered(output.buffer());
      }
      checkpointed = true;
      everCheckpointed = true;
    }
  }

  /**
   * Zeta's multi-table writer can deliver a row of this checkpoint after {@link #prepareCommit}.
   */
  @Override
  public synchronized List<WriterState> snapshotState(long checkpointId) throws IOException {
    // This is the only call that is sure to come on the task's own thread.
    output.pipeline().watch(Thread.currentThread());
    flush();
    long doubtLeft =
        TimeUnit.NANOSECONDS.toMillis(output.pipeline().settledAt(output.buffer()) - Ticker.now());
    WriterState state =
        new WriterState(
            sink.stateOwner(),
            slot,
            rows.session().state().snapshot(),
            sink.keepsSchemas() ? rows.upstream().schema() : null,
            null,
            doubtLeft > 0 ? System.currentTimeMillis() + doubtLeft + 1 : 0,
            sink.settings().mode(),
            new Tally());

    List<WriterState> states = new ArrayList<>(Collections.nCopies(WriterRestore.COPIES, state));
    states.set(0, state.withTally(output.snapshot()));
    SeaTunnelRow held = rows.updates().heldRow();
    // A row that is about to arrive settles the half, which a restore must then not write again.
    if (held != null && !delivery.holdsRow()) {
      states.set(0, states.get(0).withHeldRow(SavedRows.save(held, rows.upstream().fields())));
    }
    return states;
  }

  /** On Spark this takes the place of {@link #close}. */
  @Override
  public void abortPrepare() {
    output
        .pipeline()
        .fail(ConnectorException.failedCall("The engine aborted the write to " + table, null));
    release();
  }

  @Override
  public synchronized void close() {
    try {
      output.pipeline().check();
      if (!closed) {
        inputEnded = checkpointed && sink.endsWithItsInput() && !output.pipeline().isGivenUp();
        finish(inputEnded);
        finished =
            everCheckpointed
                && sink.endsWithItsInput()
                && !output.pipeline().isGivenUp()
                && !sink.isStoppingWithSavepoint();
      }
    } finally {
      release();
    }
  }

  /** Stores what is left. A half that is held has no other coming only if the input has ended. */
  private synchronized void finish(boolean noMoreRows) {
    if (noMoreRows) {
      rows.updates().writeHeld();
    } else if (rows.updates().heldRow() != null) {
      log.warn(
          "The job stops after the first half of an update to {}, which is not written unless the job is restored",
          table);
    }
    output.drain();
  }

  private synchronized void release() {
    if (!closed) {
      closed = true;
      neighbours.close();
      releaseUnlessFirst(rows.session());
      output.leave(firstSession.release(), finished);
    }
  }
}
