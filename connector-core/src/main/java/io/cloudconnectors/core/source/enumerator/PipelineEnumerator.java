package io.cloudconnectors.core.source.enumerator;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.engine.Engine;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.reader.ReadPlan;
import io.cloudconnectors.core.source.reader.SplitsFinished;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.seatunnel.api.source.SourceEvent;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;
import org.jspecify.annotations.Nullable;

/**
 * Hands splits to their owners.
 *
 * <p>Zeta takes its snapshot holding the context's monitor, so a split leaves the state and reaches
 * its reader under that monitor. Both of those wait for one of the few threads that a node's jobs
 * share, and Zeta calls the enumerator on the same threads. If they all waited, the node would
 * freeze. So on Zeta a reader's call takes only the state's own monitor, which is never held during
 * a call to the engine, and a thread of ours does the assigning. Flink is the opposite: it would
 * make our thread wait for the one that takes the snapshot, so there the caller assigns.
 */
public final class PipelineEnumerator implements SourceSplitEnumerator<Split, EnumeratorState> {
  private final ReadPlan plan;
  private final SourceSplitEnumerator.Context<Split> context;
  private final EnumeratorState state;

  /** It is null in a bounded read. */
  private final @Nullable Discovery discovery;

  /** It is null where the caller assigns. */
  private final @Nullable ExecutorService assigner;

  /** The readers that the assigner has yet to serve. */
  private final Set<Integer> asking = ConcurrentHashMap.newKeySet();

  private volatile boolean running;
  private volatile @Nullable ConnectorException failure;

  public PipelineEnumerator(
      ReadPlan plan, SourceSplitEnumerator.Context<Split> context, EnumeratorState state) {
    this.plan = plan;
    this.context = context;
    this.state = state;
    this.discovery = plan.isBounded() ? null : new Discovery(plan);
    this.assigner =
        Engine.current() == Engine.ZETA
            ? Executors.newSingleThreadExecutor(new DaemonThreads("assign"))
            : null;
  }

  @Override
  public void open() {}

  /** Zeta calls this on the task's own thread. */
  @Override
  public void run() {
    try {
      int parallelism = context.currentParallelism();
      synchronized (state) {
        plan.tables().forEach((id, table) -> state.plan(id, table, parallelism, discovery == null));
      }
    } catch (RuntimeException e) {
      failure = ConnectorException.from("plan the read", e);
      check();
    }
    running = true;
    context.registeredReaders().forEach(this::serve);
    check();
  }

  /** After a failover Flink does not call {@link #run} again; the reader just registers anew. */
  @Override
  public void registerReader(int reader) {
    handleSplitRequest(reader);
  }

  /** The splits' owner is about to register, on every engine. */
  @Override
  public void addSplitsBack(List<Split> splits, int reader) {
    synchronized (state) {
      splits.forEach(state.lineage()::giveBack);
    }
  }

  /** The readers of an endless source ask at intervals, which also drives discovery. */
  @Override
  public void handleSplitRequest(int reader) {
    if (running) {
      if (assigner == null) {
        serve(reader);
      } else if (asking.add(reader)) {
        assigner.execute(() -> {
          asking.remove(reader);
          serve(reader);
        });
      }
    }
    check();
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    synchronized (state) {
      for (Split split : ((SplitsFinished) event).splits()) {
        state.lineage().finish(split);
        Objects.requireNonNull(discovery).ended(split);
      }
    }
  }

  private void serve(int reader) {
    synchronized (context) {
      try {
        List<Split> splits = release(reader, context.currentParallelism());
        // To Zeta, an empty assignment means that there are no more.
        if (!splits.isEmpty()) {
          context.assignSplit(reader, splits);
        }
        if (discovery == null) {
          context.signalNoMoreSplits(reader);
        }
      } catch (Throwable e) {
        // The failure is recorded under the monitor, so that no snapshot lacks the splits.
        failure = failure == null ? ConnectorException.from("hand out splits", e) : failure;
      }
    }
  }

  private List<Split> release(int reader, int parallelism) {
    synchronized (state) {
      if (discovery != null) {
        discovery.exchange(state);
        plan.tables().forEach((id, table) -> state.lineage().join(id, table, Ticker.now()));
      }
      return state
          .lineage()
          .release(
              split -> split.owner(parallelism) == reader && !isPiece(split), discovery != null);
    }
  }

  private boolean isPiece(Split split) {
    SourceTable table = plan.tables().get(split.table());
    return table != null && table.isPiece(split);
  }

  @Override
  public int currentUnassignedSplitSize() {
    synchronized (state) {
      return state.lineage().waitingCount();
    }
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    synchronized (context) {
      check();
      synchronized (state) {
        return state.copy();
      }
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {}

  /** Spark swallows what {@link #run} throws, but not this. */
  @Override
  public void close() {
    running = false;
    if (assigner != null) {
      assigner.shutdownNow();
    }
    if (discovery != null) {
      discovery.close();
    }
    if (Engine.current() == Engine.SPARK) {
      check();
    }
  }

  private void check() {
    ConnectorException first = failure;
    if (first != null) {
      throw first.again();
    }
  }
}
