package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.engine.ZetaQueues;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Says which {@code checkpoint.timeout} a slow sink needs behind another connector's source, which
 * keeps Zeta's queues full. Ours keep them short. One thread uses it.
 */
final class CheckpointAdvice {
  /** The timeout of a Zeta whose settings name none. */
  private static final long DEFAULT_TIMEOUT_MILLIS = 30_000;

  private static final long MEASURED_FOR = TimeUnit.SECONDS.toNanos(3);

  /** A writer that has not waited for this long is keeping up. */
  private static final long KEEPING_UP = TimeUnit.SECONDS.toNanos(1);

  private long since;
  private long rowsBefore;
  private long advisedMillis = DEFAULT_TIMEOUT_MILLIS;

  /**
   * Returns a warning if the timeout that was last advised has become too short.
   *
   * @param blockedAt when a writer last waited for room
   */
  Optional<String> next(long now, long blockedAt, long rowsStored) {
    boolean keepsUp = blockedAt < now - KEEPING_UP;
    if (!keepsUp && (now - since < MEASURED_FOR || rowsStored == rowsBefore)) {
      return Optional.empty();
    }
    double rate = (rowsStored - rowsBefore) * 1e9 / (now - since);
    since = now;
    rowsBefore = rowsStored;
    long neededMillis = (long) Math.ceil(ZetaQueues.CAPACITY / rate) * 1000;
    if (keepsUp || neededMillis <= advisedMillis) {
      return Optional.empty();
    }
    advisedMillis = 2 * neededMillis;
    return Optional.of(
        String.format(
            Locale.ROOT,
            "stores %.0f rows a second, and a checkpoint waits behind up to %,d rows that Zeta queues; if the job takes checkpoints, set checkpoint.timeout = %d or more in env",
            rate,
            ZetaQueues.CAPACITY,
            advisedMillis));
  }
}
