package io.cloudconnectors.datahub.client;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.concurrent.Ticker;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;

/**
 * Cancels calls that have stalled. OkHttp's own timeouts share a thread that cannot be stopped, and
 * that would keep a finished job's classes loaded for a minute. Thread-safe.
 */
final class OpenCalls implements AutoCloseable {
  private final long timeout;
  private final Map<Call, Long> deadlines = new ConcurrentHashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads("datahub"));

  @SuppressWarnings("FutureReturnValueIgnored") // The task runs until the timer is shut down.
  OpenCalls(Duration timeout) {
    this.timeout = timeout.toNanos();
    timer.scheduleWithFixedDelay(this::cancelStalled, 0, this.timeout / 30, TimeUnit.NANOSECONDS);
  }

  /** Starts the call's time anew. */
  void progressed(Call call) {
    deadlines.put(call, Ticker.now() + timeout);
    if (timer.isShutdown()) {
      call.cancel();
    }
  }

  void ended(Call call) {
    deadlines.remove(call);
  }

  private void cancelStalled() {
    long now = Ticker.now();
    deadlines.forEach((call, deadline) -> {
      if (deadline <= now) {
        call.cancel();
      }
    });
  }

  @Override
  public void close() {
    timer.shutdownNow();
    deadlines.keySet().forEach(Call::cancel);
  }
}
