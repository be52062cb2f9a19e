package io.cloudconnectors.core.sink;

import java.util.concurrent.TimeUnit;

/**
 * Spaces requests out on a throttled table. The window alone cannot: even one request at a time may
 * be too many, and finding the limit anew in every round wastes requests.
 *
 * <p>After a period with throttling, the pace is just under what the service took in that period.
 * After each period without, it rises by a step that doubles, until it no longer holds anything
 * back.
 */
final class Pacer {
  private static final double UNPACED = Double.POSITIVE_INFINITY;
  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(500);
  private static final int REPLIES_PER_PERIOD = 4;
  private static final long CATCH_UP = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long LONGEST_GAP = TimeUnit.SECONDS.toNanos(5);
  private static final double MARGIN = 0.95;
  private static final double FIRST_STEP = 0.01;

  /** Bytes per nanosecond. */
  private double pace = UNPACED;

  private double step = FIRST_STEP;
  private long nextSendAt = Long.MIN_VALUE;

  // Set if the last period ended with a slowing, so that it can be undone.
  private double paceBeforeSlowing;
  private double rateBeforeSlowing;

  private long periodStart = Chain.NEVER;
  private int replies;
  private long storedBytes;
  private boolean throttled;

  long nextSendAt() {
    return nextSendAt;
  }

  void sent(long bytes, long now) {
    periodStart = Math.min(periodStart, now);
    nextSendAt =
        Math.max(nextSendAt, now - CATCH_UP) + Math.min(LONGEST_GAP, (long) (bytes / pace));
  }

  void answered(long stored, boolean wasThrottled, long now) {
    storedBytes += stored;
    throttled |= wasThrottled;
    if (++replies >= REPLIES_PER_PERIOD && now - periodStart >= PERIOD) {
      adjust((double) storedBytes / (now - periodStart));
      periodStart = now;
      replies = 0;
      storedBytes = 0;
      throttled = false;
    }
  }

  /** Time in which there was nothing to send says nothing about the service. */
  void rest() {
    if (!throttled) {
      periodStart = Chain.NEVER;
      replies = 0;
      storedBytes = 0;
    }
  }

  private void adjust(double rate) {
    double slowedFrom = rateBeforeSlowing;
    rateBeforeSlowing = 0;
    if (!throttled) {
      pace = pace > 4 * rate ? UNPACED : pace * (1 + step);
      step = Math.min(1, 2 * step);
    } else if (rate < MARGIN * MARGIN * slowedFrom) {
      // Slowing down stored less and did not end the throttling, so our pace is not its cause.
      pace = paceBeforeSlowing;
    } else if (rate > 0) {
      paceBeforeSlowing = pace;
      rateBeforeSlowing = rate;
      pace = MARGIN * rate;
      step = FIRST_STEP;
    }
  }
}
