package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.flow.InFlightLimit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lets the splits of one reader take turns at being fetched. Only so many have a turn at once, and
 * fewer while the table throttles or its rows are huge. A split holds a thread only while its
 * cursor runs. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A fetch reports its own failure.
final class Turns implements AutoCloseable {
  /** The batches that are being made at once take about this much, however large a row is. */
  private static final long MOST_BYTES = 32 << 20;

  private final ScheduledExecutorService threads;
  private final InFlightLimit limit;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private int taken;

  /** How many of the turns that are taken are about to be given up. */
  private int leaving;

  /** The size of the largest recent batch. It is slowly forgotten. */
  private long batchBytes;

  Turns(int concurrency) {
    // A fetch that comes due after the close is dropped.
    this.threads =
        new ScheduledThreadPoolExecutor(
            concurrency, new DaemonThreads("read"), new ThreadPoolExecutor.DiscardPolicy());
    this.limit = new InFlightLimit(concurrency, concurrency);
  }

  /** Runs a fetch when its turn comes. */
  synchronized void request(Runnable fetch) {
    waiting.add(fetch);
    dispatch();
  }

  /** The same once something has happened, or after a second. */
  void requestWhen(CompletionStage<?> event, Runnable fetch) {
    AtomicBoolean requested = new AtomicBoolean();
    Runnable once =
        () -> {
          if (!requested.getAndSet(true)) {
            request(fetch);
          }
        };
    after(TimeUnit.SECONDS.toNanos(1), once);
    event.whenComplete((result, failure) -> once.run());
  }

  /** Ends the caller's turn. */
  synchronized void release() {
    taken--;
    dispatch();
  }

  /** Notes the size of a batch. If it returns true, the caller must {@link #giveUp} its turn. */
  synchronized boolean areTooManyFor(long bytes) {
    batchBytes = Math.max(bytes, batchBytes - batchBytes / 64);
    if (taken - leaving <= mostThatFit()) {
      return false;
    }
    leaving++;
    return true;
  }

  /** Ends the caller's turn, and runs it again when its next comes. */
  synchronized void giveUp(Runnable fetch) {
    leaving--;
    taken--;
    request(fetch);
  }

  private long mostThatFit() {
    return Math.max(1, MOST_BYTES / Math.max(1, batchBytes));
  }

  /** Runs a task after a pause, without any change to who has a turn. */
  void after(long nanos, Runnable task) {
    threads.schedule(task, nanos, TimeUnit.NANOSECONDS);
  }

  synchronized void succeeded() {
    limit.succeeded(taken);
    dispatch();
  }

  synchronized void throttled(long sentAt) {
    limit.failed(sentAt, Ticker.now());
  }

  private void dispatch() {
    while (taken < Math.min(limit.get(), mostThatFit()) && !waiting.isEmpty()) {
      taken++;
      threads.execute(waiting.remove());
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
