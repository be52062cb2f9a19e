package io.cloudconnectors.core.flow;

import io.cloudconnectors.core.concurrent.Ticker;
import java.util.concurrent.TimeUnit;
import lombok.Getter;

/**
 * Finds the rate that a throttled table takes.
 *
 * <p>Whenever a table throttles, its allowance is spent. So what it stored between two such moments
 * is its capacity, and the rate is set just under that. While nothing is throttled, the rate rises
 * by a step that doubles, until it is lifted altogether.
 */
final class SendRate {
  static final long SHORTEST_MEASUREMENT = TimeUnit.MILLISECONDS.toNanos(200);

  private static final double UNLIMITED = Double.POSITIVE_INFINITY;
  private static final double SHARE_OF_CAPACITY = 0.95;

  // A step is a fraction of the rate. It takes both so many replies and so much time.
  private static final double FIRST_STEP = 0.01;
  private static final double LAST_STEP = 2;
  private static final int REPLIES_PER_STEP = 10;
  private static final long TIME_PER_STEP = TimeUnit.MILLISECONDS.toNanos(500);

  /** If the table still throttles after so many reductions in a row, our rate is not the cause. */
  private static final int MOST_REDUCTIONS = 3;

  @Getter private double bytesPerNano = UNLIMITED;

  /** The capacity that was measured when the rate was first limited. */
  private double firstCapacity;

  private long measuringSince = Ticker.NEVER;
  private long storedBytes;
  private int reductions;
  private double step;
  private long steppedAt;
  private int repliesSinceStep;

  void answered(long stored, boolean throttled, long now) {
    storedBytes += stored;
    if (throttled) {
      measure(now);
      stepTo(FIRST_STEP, now);
    } else if (++repliesSinceStep >= REPLIES_PER_STEP && now - steppedAt >= TIME_PER_STEP) {
      bytesPerNano = step > LAST_STEP ? UNLIMITED : bytesPerNano * (1 + step);
      stepTo(Math.min(2 * step, 2 * LAST_STEP), now);
      reductions = 0;
      if (bytesPerNano == UNLIMITED) {
        dropMeasurement();
      }
    }
  }

  /** Time in which the table was not kept busy says nothing about its capacity. */
  void dropMeasurement() {
    measuringSince = Ticker.NEVER;
  }

  private void measure(long now) {
    if (measuringSince != Ticker.NEVER) {
      if (now - measuringSince < SHORTEST_MEASUREMENT || storedBytes == 0) {
        return;
      }
      double capacity = (double) storedBytes / (now - measuringSince);
      if (bytesPerNano == UNLIMITED) {
        firstCapacity = capacity;
        reductions = 0;
      }
      // Throttling that has another cause would lower the rate for ever, so the search starts over.
      boolean otherCause = ++reductions > MOST_REDUCTIONS || capacity < firstCapacity / 2;
      bytesPerNano = otherCause ? UNLIMITED : SHARE_OF_CAPACITY * capacity;
    }
    measuringSince = now;
    storedBytes = 0;
  }

  private void stepTo(double next, long now) {
    step = next;
    steppedAt = now;
    repliesSinceStep = 0;
  }
}
