package io.cloudconnectors.core.flow;

import io.cloudconnectors.core.concurrent.Ticker;

/**
 * How many requests may be open at once. A round is the time in which every open request is
 * answered. Until the first failure the limit grows by a fraction of itself in each round. From
 * then on it halves after a round with a failure, and grows by one after a round without.
 */
public final class InFlightLimit {
  /**
   * The fraction by which the limit grows at first. Each reply adds this much, so the rows in
   * flight are never more than this fraction of those already stored. That keeps the backlog short
   * when a DynamoDB table has used up its five minutes of saved capacity, and suddenly slows down.
   */
  private static final double FIRST_GROWTH = 1 / 16.0;

  private final int max;
  private double limit;
  private boolean hasFailed;
  private long halvedAt = Ticker.AT_ONCE;

  public InFlightLimit(int initial, int max) {
    this.max = max;
    this.limit = Math.min(initial, max);
  }

  public int get() {
    return (int) limit;
  }

  /** A limit that is less than half used has not been put to the test, so it does not grow. */
  public void succeeded(int inFlight) {
    if (2 * inFlight >= get()) {
      limit = Math.min(max, limit + (hasFailed ? 1 / limit : FIRST_GROWTH));
    }
  }

  /** A request that left before the limit was last halved belongs to the round that halved it. */
  public void failed(long sentAt, long now) {
    if (sentAt >= halvedAt) {
      limit = Math.max(1, limit / 2);
      hasFailed = true;
      halvedAt = now;
    }
  }
}
