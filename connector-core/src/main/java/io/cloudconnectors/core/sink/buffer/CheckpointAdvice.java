package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.engine.ZetaQueues;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;

/** Says which {@code checkpoint.timeout} a slow sink needs on Zeta. One thread uses it. */
@RequiredArgsConstructor
final class CheckpointAdvice {
  /** The timeout of a Zeta whose settings name none. */
  private static final long DEFAULT_TIMEOUT_MILLIS = 30_000;

  private static final long MEASURED_FOR = TimeUnit.SECONDS.toNanos(3);

  /** A table that several tasks share serves each unevenly, so fewer rows show no rate. */
  private static final int FEWEST_ROWS = 25;

  /** A writer that has not waited for this long is keeping up. */
  private static final long KEEPING_UP = TimeUnit.SECONDS.toNanos(1);

  /** About what a slow sink holds itself, with the few rows that our sources let Zeta queue. */
  private static final int ROWS_BEHIND_OURS = 200;

  /** Whether the rows come from one of our sources. Any other keeps Zeta's queues full. */
  private final boolean behindOurs;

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
    if (!keepsUp && (now - since < MEASURED_FOR || rowsStored - rowsBefore < FEWEST_ROWS)) {
      return Optional.empty();
    }
    double rate = (rowsStored - rowsBefore) * 1e9 / (now - since);
    since = now;
    rowsBefore = rowsStored;
    int waiting = behindOurs ? ROWS_BEHIND_OURS : ZetaQueues.CAPACITY;
    long neededMillis = (long) Math.ceil(waiting / rate) * 1000;
    if (keepsUp || neededMillis <= advisedMillis) {
      return Optional.empty();
    }
    advisedMillis = 2 * neededMillis;
    return Optional.of(
        String.format(
            Locale.ROOT,
            "stores %.0f rows a second, and a checkpoint waits behind some %,d rows; if the job takes checkpoints, set checkpoint.timeout = %d or more in env",
            rate,
            waiting,
            advisedMillis));
  }
}
