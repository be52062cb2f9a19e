package io.cloudconnectors.core.flow;

import io.cloudconnectors.core.concurrent.Ticker;
import java.util.concurrent.TimeUnit;
import lombok.Getter;

/**
 * Holds reads or writes to a rate that the job has set, in rows or in the service's capacity units.
 *
 * <p>What a request costs is known only from its reply. So a request may leave whenever nothing is
 * owed; it is charged an estimate then, and the difference when it is answered. Times are in
 * nanoseconds.
 */
public final class CapacityLimiter {
  /** A request takes about a tenth of a second's allowance, so that the rate is even. */
  private static final int REQUESTS_PER_SECOND = 10;

  /** How much unused time is made up for, so that late wake-ups cost no throughput. */
  private static final long CATCH_UP = TimeUnit.MILLISECONDS.toNanos(100);

  /** The weight of the newest reply in the estimate of an item's cost. */
  private static final double LEARNING_RATE = 0.25;

  private double unitsPerSecond;
  private double unitsPerItem;
  private boolean measured;

  /** When everything that was charged is paid off. */
  @Getter private long readyAt = Ticker.AT_ONCE;

  /**
   * An item is whatever a request's size is counted in. Its cost is a guess until the first reply.
   */
  public CapacityLimiter(double unitsPerSecond, double unitsPerItem) {
    this.unitsPerSecond = unitsPerSecond;
    this.unitsPerItem = unitsPerItem;
  }

  public void raiseRate(double moreUnitsPerSecond) {
    unitsPerSecond += moreUnitsPerSecond;
  }

  /** How many items a request should have: one at least, and enough to cost so many units. */
  public int itemsPerRequest(double fewestUnits) {
    return (int)
        Math.max(1, Math.max(fewestUnits, unitsPerSecond / REQUESTS_PER_SECOND) / unitsPerItem);
  }

  /** What so many items are likely to cost. */
  public double estimate(long items) {
    return items * unitsPerItem;
  }

  /** A negative charge gives back what an estimate took too much. */
  public void charge(double units, long now) {
    readyAt = Math.max(readyAt, now - CATCH_UP) + (long) (units * 1e9 / unitsPerSecond);
  }

  /** Improves the estimate with what some items really cost. */
  public void learn(long items, double units) {
    unitsPerItem += (measured ? LEARNING_RATE : 1) * (units / items - unitsPerItem);
    measured = true;
  }
}
