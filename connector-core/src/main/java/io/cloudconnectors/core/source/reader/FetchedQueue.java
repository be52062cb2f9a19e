package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.RowBatch;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** What has been fetched and not yet emitted, bounded in bytes. Thread-safe. */
final class FetchedQueue {
  private static final int MAX_BYTES = 8 << 20;

  /** It is fair, so that a large batch is not overtaken for ever. */
  private final Semaphore room = new Semaphore(MAX_BYTES, true);

  private final BlockingQueue<Fetched> queue = new LinkedBlockingQueue<>();
  private final AtomicReference<@Nullable ConnectorException> failure = new AtomicReference<>();

  /** A batch, and the id of its split. */
  @Value
  static class Fetched {
    String splitId;
    RowBatch batch;
  }

  /** Waits for room. */
  void put(String splitId, RowBatch batch) throws InterruptedException {
    room.acquire(permits(batch));
    queue.add(new Fetched(splitId, batch));
  }

  void fail(ConnectorException cause) {
    failure.compareAndSet(null, cause);
  }

  /** Returns null if nothing comes in time, and throws the first failure if there has been one. */
  @Nullable Fetched poll(long nanos) throws InterruptedException {
    Fetched fetched = queue.poll(nanos, TimeUnit.NANOSECONDS);
    ConnectorException first = failure.get();
    if (first != null) {
      throw first;
    }
    if (fetched != null) {
      room.release(permits(fetched.batch()));
    }
    return fetched;
  }

  private static int permits(RowBatch batch) {
    return (int) Math.min(batch.heapBytes(), MAX_BYTES);
  }
}
