package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.engine.TaskContexts;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Emits what the {@link Fetcher} brings. Its state holds the position of the last row emitted, and
 * never of one that was only fetched.
 *
 * <p>Its own monitor guards that state, and is never held while it calls the engine.
 */
public final class PipelineReader implements SourceReader<SeaTunnelRow, Split> {
  /** Zeta sleeps after an empty poll, and Flink takes no checkpoint during one. */
  private static final long POLL_WAIT = TimeUnit.MILLISECONDS.toNanos(100);

  /**
   * How long a poll lasts if there are rows. Zeta yields its core after each, and with short polls
   * its source and sink spend their time waking each other.
   */
  private static final long POLL_LENGTH = TimeUnit.MILLISECONDS.toNanos(20);

  private static final long REQUEST_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);

  private final SourceReader.Context context;
  private final Fetcher fetcher;
  private final ReadReport report;
  private final Commits commits;
  private final AppendedColumns appended;
  private final boolean bounded;
  private final boolean rowKinds = EngineFeatures.CURRENT.keepsRowKinds();

  private final Map<String, Split> unfinished = new LinkedHashMap<>();

  /** The splits that wait for a parent in {@link #unfinished}. Only a bounded read has such. */
  private final List<Split> children = new ArrayList<>();

  private final FinishedSplits finished = new FinishedSplits();

  /** It is made at the first poll, by which time the engine has made the sinks. */
  private @Nullable Downstream downstream;

  private boolean noMoreSplits;
  private boolean endSignalled;
  private long requestedAt = System.nanoTime();
  private volatile @Nullable ConnectorException failure;

  public PipelineReader(ReadPlan plan, SourceReader.Context context, String jobId) {
    if (!plan.isBounded() && TaskContexts.lacksCheckpoints(context)) {
      throw ConnectorException.invalidJob(
          plan.plugin()
              + " source: a stream goes on from one shard to the next only after a checkpoint, and this job takes none; set checkpoint.interval in env");
    }
    this.context = context;
    this.report = new ReadReport(plan, context);
    this.fetcher = new Fetcher(plan, report.meters(), report::tally);
    fetcher.cutBatchesAt(new Downstream(context).batchRows());
    this.commits = new Commits(plan, jobId);
    this.appended = new AppendedColumns(plan);
    this.bounded = plan.isBounded();
  }

  @Override
  public void open() {}

  @Override
  public void pollNext(Collector<SeaTunnelRow> output) throws InterruptedException {
    check();
    try {
      commits.check();
      if (!bounded) {
        callEnumerator();
      }
      report.tick(this::splitsLeft, this::waitingLagMillis);
      if (downstream == null) {
        downstream = new Downstream(context);
      }
      if (emitSome(downstream, output) && !endSignalled) {
        endSignalled = true;
        report.flush();
        context.signalNoMoreElement();
      }
    } catch (RuntimeException e) {
      failure = ConnectorException.from("pass rows on", e);
      throw e;
    }
  }

  /** Returns whether all rows have been emitted. */
  private boolean emitSome(Downstream sinks, Collector<SeaTunnelRow> output)
      throws InterruptedException {
    if (!sinks.awaitRoom()) {
      return isDone();
    }
    long start = System.nanoTime();
    long deadline = start + POLL_WAIT;
    while (!isDone()) {
      long left = deadline - System.nanoTime();
      FetchedQueue.Fetched fetched = left > 0 && sinks.hasRoom() ? fetcher.poll(left) : null;
      report.waited(left - (deadline - System.nanoTime()));
      if (fetched == null) {
        return false;
      }
      if (emit(fetched, output)) {
        deadline = start + POLL_LENGTH;
        sinks.emitted(fetched.batch());
        fetcher.cutBatchesAt(sinks.batchRows());
      }
    }
    return true;
  }

  /**
   * These calls wait for one of Zeta's shared threads, so they are made only from the task's own.
   * {@link #notifyCheckpointComplete} runs on a shared one, where waiting could freeze the node.
   */
  private void callEnumerator() {
    List<Split> due;
    synchronized (this) {
      due = finished.takeDue();
    }
    if (!due.isEmpty()) {
      context.sendSourceEventToEnumerator(new SplitsFinished(due));
    }
    if (System.nanoTime() - requestedAt >= REQUEST_INTERVAL) {
      requestedAt = System.nanoTime();
      context.sendSplitRequest();
    }
  }

  private synchronized long waitingLagMillis() {
    return finished.lagMillis();
  }

  /** Returns whether there were rows. */
  private boolean emit(FetchedQueue.Fetched fetched, Collector<SeaTunnelRow> output) {
    RowBatch batch = fetched.batch();
    Split split = unfinished(fetched.splitId());
    report.emitting(split, batch);
    synchronized (output.getCheckpointLock()) {
      try {
        report.recordBadRecords(split, batch);
        if (!rowKinds) {
          batch.rows().forEach(PipelineReader::refuseRemoval);
        }
        appended.fit(
            split.table(), batch, Objects.requireNonNull(downstream).takesSchemaChanges(), output);
        batch.rows().forEach(output::collect);
      } catch (RuntimeException e) {
        // The failure is recorded under the lock, so that no checkpoint holds half a batch.
        failure = ConnectorException.from("pass rows on", e);
        throw e;
      }
      advance(fetched.splitId(), batch);
    }
    report.emitted(split, batch);
    return !batch.rows().isEmpty();
  }

  private static void refuseRemoval(SeaTunnelRow row) {
    if (row.getRowKind() == RowKind.DELETE || row.getRowKind() == RowKind.UPDATE_BEFORE) {
      throw ConnectorException.invalidJob(
          row.getTableId()
              + " holds a row of kind "
              + row.getRowKind()
              + ", which this SeaTunnel would turn into an INSERT on Spark; use Zeta or Flink");
    }
  }

  private synchronized Split unfinished(String id) {
    return Objects.requireNonNull(unfinished.get(id));
  }

  private synchronized int splitsLeft() {
    return unfinished.size();
  }

  private synchronized void advance(String id, RowBatch batch) {
    Split split = unfinished(id);
    if (batch.position() != null) {
      split = split.withPosition(batch.position());
      unfinished.put(id, split);
      commits.moved(split);
    }
    if (batch.next() == RowBatch.Next.END) {
      unfinished.remove(id);
      if (!bounded) {
        finished.add(split.withSuccessors(batch.successors()), batch.lagMillis());
      } else if (!batch.successors().isEmpty()) {
        throw new IllegalStateException("A bounded read has no enumerator to take successors");
      }
      startChildren();
    }
  }

  @Override
  public synchronized void addSplits(List<Split> splits) {
    for (Split split : splits) {
      if (split.finished()) {
        finished.add(split, 0);
      } else if (unfinished.putIfAbsent(split.splitId(), split) == null) {
        // After a restore on Zeta, a split can arrive twice.
        children.add(split);
        report.added(split);
        commits.moved(split);
      }
    }
    startChildren();
  }

  private void startChildren() {
    children.removeIf(split -> {
      // Flink delivers an assignment split by split, so a parent may be still to come.
      boolean free =
          (!bounded || noMoreSplits || split.parents().isEmpty())
              && split.parentIds().stream().noneMatch(unfinished::containsKey);
      if (free) {
        fetcher.start(split);
      }
      return free;
    });
  }

  @Override
  public synchronized void handleNoMoreSplits() {
    noMoreSplits = true;
    startChildren();
  }

  private synchronized boolean isDone() {
    return noMoreSplits && unfinished.isEmpty();
  }

  @Override
  public synchronized List<Split> snapshotState(long checkpointId) {
    check();
    report.flush();
    commits.snapshot(checkpointId);
    List<Split> state = new ArrayList<>(unfinished.values());
    state.addAll(finished.snapshot(checkpointId));
    return state;
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    commits.completed(checkpointId);
    synchronized (this) {
      finished.completed(checkpointId);
    }
  }

  /** Spark swallows what {@link #pollNext} throws, but not this. */
  @Override
  public void close() {
    fetcher.close();
    commits.close();
    report.close(isDone());
    check();
  }

  private void check() {
    ConnectorException first = failure;
    if (first != null) {
      throw first.again();
    }
  }
}
