package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.engine.ReadOnlyJobs;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.source.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/**
 * Tells services the positions of a reader's completed checkpoints, on a thread of its own so that
 * no checkpoint waits. Thread-safe.
 */
@Slf4j
final class Commits implements AutoCloseable {
  /** A bounded read's last checkpoint completes just before its reader is closed. */
  private static final long CLOSE_WAIT_MILLIS = 5_000;

  private final Sessions sessions;
  private final RetryPolicy retries;
  private final String jobId;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DaemonThreads("commit"));

  // A split, held by its id, passes through these in turn: it moves, a checkpoint takes its
  // position, and that checkpoint completes.
  private final Map<String, Split> moved = new HashMap<>();
  private final NavigableMap<Long, Map<String, Split>> byCheckpoint = new TreeMap<>();
  private final Map<String, Split> due = new HashMap<>();

  private volatile @Nullable ConnectorException failure;

  Commits(ReadPlan plan, String jobId) {
    this.jobId = jobId;
    this.sessions = new Sessions(plan.tables());
    this.retries = plan.retries();
  }

  synchronized void moved(Split split) {
    if (sessions.table(split.table()).commits()) {
      moved.put(split.splitId(), split);
    }
  }

  synchronized void snapshot(long checkpointId) {
    if (!moved.isEmpty()) {
      byCheckpoint.computeIfAbsent(checkpointId, id -> new HashMap<>()).putAll(moved);
      moved.clear();
    }
  }

  /** A checkpoint stands for those before it, whether or not they completed. */
  synchronized void completed(long checkpointId) {
    Map<Long, Map<String, Split>> covered = byCheckpoint.headMap(checkpointId, true);
    if (!covered.isEmpty() && !thread.isShutdown()) {
      covered.values().forEach(due::putAll);
      covered.clear();
      thread.execute(this::commitWhatIsDue);
    }
  }

  private synchronized Map<String, List<Split>> takeDue() {
    Map<String, List<Split>> byTable =
        due.values().stream().collect(Collectors.groupingBy(Split::table));
    due.clear();
    return byTable;
  }

  private void commitWhatIsDue() {
    takeDue().forEach(this::commit);
  }

  private void commit(String table, List<Split> splits) {
    String action = "commit the positions in " + sessions.table(table).name();
    try {
      retries.call(
          action,
          () -> {
            if (!ReadOnlyJobs.contains(jobId)) {
              sessions.of(table).commit(splits);
            }
            return splits;
          });
    } catch (ConnectorException e) {
      failure = e;
    }
  }

  /** Throws what a commit has thrown. */
  void check() {
    ConnectorException failed = failure;
    if (failed != null) {
      throw failed;
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      thread.shutdown();
    }
    try {
      if (!thread.awaitTermination(CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
        log.warn("The last checkpoint's positions were not committed: the service did not answer");
      } else if (failure != null) {
        log.warn("{}", failure.reason());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      thread.shutdownNow();
      sessions.close();
    }
  }
}
