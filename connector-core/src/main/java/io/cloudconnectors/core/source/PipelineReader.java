package io.cloudconnectors.core.source;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Engine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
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
@RequiredArgsConstructor
final class PipelineReader implements SourceReader<SeaTunnelRow, Split> {
  /** Zeta sleeps after an empty poll, and Flink takes no checkpoint during one. */
  private static final long POLL_WAIT = TimeUnit.MILLISECONDS.toNanos(100);

  /**
   * How long a poll lasts if there are rows. Zeta yields its core after each, and with short polls
   * its source and sink spend their time waking each other.
   */
  private static final long TURN = TimeUnit.MILLISECONDS.toNanos(20);

  private static final long REQUEST_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);

  private final SourceReader.Context context;
  private final Fetcher fetcher;
  private final ReadReport report;
  private final Commits commits;
  private final boolean bounded;
  private final boolean rowKinds = Engine.carriesRowKinds();

  private final Map<String, Split> unfinished = new LinkedHashMap<>();

  /** Splits whose parents are among {@link #unfinished}: a bounded read has no other gate. */
  private final List<Split> children = new ArrayList<>();

  private final FinishedSplits finished = new FinishedSplits();
  private boolean noMoreSplits;
  private boolean endSignalled;
  private long requestedAt = System.nanoTime();
  private volatile @Nullable ConnectorException failure;

  @Override
  public void open() {}

  @Override
  public void pollNext(Collector<SeaTunnelRow> output) throws InterruptedException {
    check();
    try {
      commits.check();
      if (!bounded && System.nanoTime() - requestedAt >= REQUEST_INTERVAL) {
        requestedAt = System.nanoTime();
        context.sendSplitRequest();
      }
      report.tick(this::splitsLeft);
      long start = System.nanoTime();
      long deadline = start + POLL_WAIT;
      while (!isDone()) {
        long left = deadline - System.nanoTime();
        Fetcher.Fetched fetched = left > 0 ? fetcher.poll(left) : null;
        report.waited(left - (deadline - System.nanoTime()));
        if (fetched == null) {
          return;
        }
        if (emit(fetched, output)) {
          deadline = start + TURN;
        }
      }
      if (!endSignalled) {
        endSignalled = true;
        report.flush();
        context.signalNoMoreElement();
      }
    } catch (RuntimeException e) {
      failure = ConnectorException.from("pass rows on", e);
      throw e;
    }
  }

  /** Returns whether there were rows. */
  private boolean emit(Fetcher.Fetched fetched, Collector<SeaTunnelRow> output) {
    Run run = fetched.run();
    Split split = unfinished(fetched.splitId());
    long start = System.nanoTime();
    synchronized (output.getCheckpointLock()) {
      try {
        report.recordBadRecords(split, run);
        if (!rowKinds) {
          run.rows().forEach(PipelineReader::refuseRemoval);
        }
        run.rows().forEach(output::collect);
      } catch (RuntimeException e) {
        // Before the lock is released, so that no checkpoint holds half a run.
        failure = ConnectorException.from("pass rows on", e);
        throw e;
      }
      advance(fetched.splitId(), run);
    }
    report.emitted(split, run, System.nanoTime() - start);
    return !run.rows().isEmpty();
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

  private synchronized void advance(String id, Run run) {
    Split split = unfinished(id);
    if (run.position() != null) {
      split = split.withPosition(run.position());
      unfinished.put(id, split);
      commits.moved(split);
    }
    if (run.next() == Run.Next.END) {
      unfinished.remove(id);
      if (!bounded) {
        finished.add(split);
      }
      startOrphans();
    }
  }

  @Override
  public synchronized void addSplits(List<Split> splits) {
    for (Split split : splits) {
      if (split.finished()) {
        finished.add(split);
      } else {
        unfinished.put(split.splitId(), split);
        children.add(split);
        commits.moved(split);
      }
    }
    startOrphans();
  }

  private void startOrphans() {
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
    startOrphans();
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
    List<String> ids;
    synchronized (this) {
      ids = finished.completed(checkpointId);
    }
    if (!ids.isEmpty()) {
      context.sendSourceEventToEnumerator(new SplitsFinished(ids));
    }
  }

  /** Spark swallows what {@link #pollNext} throws, but not this. */
  @Override
  public void close() {
    fetcher.close();
    commits.close();
    report.close();
    check();
  }

  private void check() {
    ConnectorException first = failure;
    if (first != null) {
      throw first.again();
    }
  }
}
