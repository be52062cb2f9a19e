package io.cloudconnectors.core.sink;

import java.util.concurrent.TimeUnit;

/**
 * Spaces requests out on a throttled table. The window alone cannot: even one request at a time may
 * be too many, and finding the limit anew in every round wastes requests.
 *
 * <p>Whenever a service throttles, its allowance is spent. So what it stored between two such
 * moments is its capacity, and the pace is set just under that. While nothing is throttled, the
 * pace rises by a step that doubles, until it holds nothing back.
 */
final class Pacer {
  private static final double UNPACED = Double.POSITIVE_INFINITY;
  private static final double MARGIN = 0.95;
  private static final double FIRST_STEP = 0.01;
  private static final double LAST_STEP = 2;
  private static final int REPLIES_PER_STEP = 10;
  private static final long TIME_PER_STEP = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long SHORTEST_MEASUREMENT = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long CATCH_UP = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int VAIN_SLOWINGS = 3;

  /** A measurement can be far too low. Back-off goes slower where it must. */
  private static final long LONGEST_GAP = TimeUnit.MILLISECONDS.toNanos(300);

  /** A paced request holds what may be sent in this time. */
  private static final long TIME_PER_REQUEST = TimeUnit.MILLISECONDS.toNanos(20);

  private final Caution caution = new Caution();

  // In bytes per nanosecond.
  private double pace = UNPACED;
  private double firstCapacity;

  private long nextSendAt = Long.MIN_VALUE;
  private long largestRequest;

  private long measuringSince = Chain.NEVER;
  private long storedBytes;

  private int slowings;
  private double step;
  private long steppedAt;
  private int repliesSinceStep;

  long nextSendAt() {
    return Math.max(nextSendAt, caution.nextSendAt());
  }

  /**
   * A request of seconds' worth would never fit into a small allowance, and a backlog of such
   * requests would make checkpoints wait.
   */
  BatchLimits narrow(BatchLimits limits) {
    return requestBytes() < limits.bytes()
        ? limits.toBuilder().bytes(requestBytes()).build()
        : limits;
  }

  private int requestBytes() {
    return (int)
        Math.min(
            caution.requestBytes(), Math.max(Caution.SMALL_REQUEST_BYTES, pace * TIME_PER_REQUEST));
  }

  void sent(long bytes, long now) {
    caution.sent(now);
    largestRequest = Math.max(largestRequest, bytes);
    nextSendAt = Math.max(nextSendAt, now - CATCH_UP) + gap(bytes);
  }

  void answered(int sent, long stored, boolean throttled, long now) {
    storedBytes += stored;
    if (throttled && stored == 0) {
      caution.refused(sent);
    } else {
      if (caution.pause() >= SHORTEST_MEASUREMENT) {
        rest();
      }
      caution.taken();
    }
    if (throttled) {
      measure(now);
      // The allowance must grow back before a full request fits into it.
      nextSendAt = Math.max(nextSendAt, now + gap(Math.min(largestRequest, requestBytes())));
      stepTo(FIRST_STEP, now);
    } else if (++repliesSinceStep >= REPLIES_PER_STEP && now - steppedAt >= TIME_PER_STEP) {
      pace = step > LAST_STEP ? UNPACED : pace * (1 + step);
      stepTo(Math.min(2 * step, 2 * LAST_STEP), now);
      slowings = 0;
      if (pace == UNPACED) {
        rest();
      }
    }
  }

  /** Time in which the service was not kept busy says nothing about its capacity. */
  void rest() {
    measuringSince = Chain.NEVER;
  }

  private void measure(long now) {
    if (measuringSince != Chain.NEVER) {
      if (now - measuringSince < SHORTEST_MEASUREMENT || storedBytes == 0) {
        return;
      }
      double capacity = (double) storedBytes / (now - measuringSince);
      if (pace == UNPACED) {
        firstCapacity = capacity;
        slowings = 0;
      }
      // Throttling that has another cause than our pace would lower it for ever. If slowing
      // down has not helped, the measuring starts over.
      boolean vain = ++slowings > VAIN_SLOWINGS || capacity < firstCapacity / 2;
      pace = vain ? UNPACED : MARGIN * capacity;
    }
    measuringSince = now;
    storedBytes = 0;
  }

  private void stepTo(double next, long now) {
    step = next;
    steppedAt = now;
    repliesSinceStep = 0;
  }

  private long gap(long bytes) {
    return Math.min(LONGEST_GAP, (long) (bytes / pace));
  }
}
