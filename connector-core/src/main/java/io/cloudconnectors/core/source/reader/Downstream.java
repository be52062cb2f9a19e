package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.engine.ZetaQueues;
import io.cloudconnectors.core.source.RowBatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.seatunnel.api.source.SourceReader;

/**
 * Holds a reader to its {@link Backlog}, on an engine that queues rows. Only the polling thread
 * uses it.
 */
final class Downstream {
  /** The engine does not say when it takes a row, so its queues are looked at this often. */
  private static final long STEP = TimeUnit.MICROSECONDS.toNanos(500);

  /**
   * Zeta sleeps 100 ms after a poll without rows, in which a sink that is ready again would starve.
   */
  private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(2);

  private final ZetaQueues queues;
  private final Backlog backlog = new Backlog();

  /** Rows must then go on, or the job would never learn of the failure. */
  private boolean sinkHasFailed;

  Downstream(SourceReader.Context context) {
    queues = ZetaQueues.after(context);
  }

  boolean takesSchemaChanges() {
    return queues.endInOurSinks();
  }

  boolean hasRoom() {
    return !queues.exist() || sinkHasFailed || backlog.hasRoom(queues.rows(), Ticker.now());
  }

  /** Returns false if there is still no room after a while. */
  boolean awaitRoom() throws InterruptedException {
    long start = Ticker.now();
    while (!hasRoom()) {
      long waited = Ticker.now() - start;
      if (waited >= LONGEST_WAIT) {
        sinkHasFailed = queues.hasFailedSink();
        return sinkHasFailed;
      }
      LockSupport.parkNanos(STEP + waited / 32);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
    return true;
  }

  void emitted(RowBatch batch) {
    if (queues.exist()) {
      backlog.add(batch.rows().size(), batch.heapBytes(), Ticker.now());
    }
  }

  /** The most rows that a batch should have now. */
  int batchRows() {
    return queues.exist() ? backlog.mostRows(Ticker.now()) : RowBatch.MAX_ROWS;
  }
}
