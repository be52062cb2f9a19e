package io.cloudconnectors.core.source;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.flow.CapacityLimiter;
import io.cloudconnectors.core.option.JobOptions;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * Holds one reader to its share of the capacity that a job allows itself. Thread-safe.
 *
 * <p>Each split brings its part of the capacity to the reader that has it, and leaves it there when
 * it ends. The shares thus never add up to more than the whole, however an engine deals the splits
 * out, and no reader needs to know of the others.
 */
public final class ReadLimiter {
  /** Services round a request's cost up, so a smaller request would be mostly rounding. */
  private static final double FEWEST_UNITS = 2;

  /** A refund may shorten a wait, so a longer one is taken in steps. */
  private static final long LONGEST_WAIT = TimeUnit.MILLISECONDS.toNanos(100);

  private final double unitsPerSecond;
  private final CapacityLimiter limiter;
  private final Set<String> splits = new HashSet<>();

  /** Leave for one request. */
  @Value
  public static class Permit {
    /** The most items to ask for. */
    int items;

    double estimatedUnits;
  }

  /** Until the first reply, each item is taken to cost as much as the largest can. */
  public ReadLimiter(double unitsPerSecond, double mostUnitsPerItem) {
    this.unitsPerSecond = unitsPerSecond;
    this.limiter = new CapacityLimiter(0, mostUnitsPerItem);
  }

  public boolean isLimited() {
    return unitsPerSecond != JobOptions.UNLIMITED;
  }

  /**
   * Adds the share of one of so many equal splits, and returns whether it is new to this reader.
   */
  public synchronized boolean include(String split, int ofSplits) {
    boolean added = splits.add(split);
    if (added) {
      limiter.raiseRate(unitsPerSecond / ofSplits);
    }
    return added;
  }

  /**
   * Returns null if it is too early for another request.
   *
   * @param mostItems the most items that the request would have without a limit
   * @param mostUnits the most that any request can cost
   */
  public synchronized @Nullable Permit tryAcquire(int mostItems, double mostUnits) {
    long now = Ticker.now();
    if (limiter.readyAt() > now) {
      return null;
    }
    int items = Math.min(mostItems, limiter.itemsPerRequest(FEWEST_UNITS));
    Permit permit = new Permit(items, Math.min(mostUnits, limiter.estimate(items)));
    limiter.charge(permit.estimatedUnits, now);
    return permit;
  }

  /** How long to wait before trying again. */
  public synchronized long nanosToWait() {
    long now = Ticker.now();
    return Math.min(LONGEST_WAIT, Math.max(now, limiter.readyAt()) - now);
  }

  /**
   * Charges what a request really cost.
   *
   * @param items how many it read; zero if they are too few to tell what an item costs
   */
  public synchronized void settle(Permit permit, double units, int items) {
    if (units > 0) {
      limiter.charge(units - permit.estimatedUnits, Ticker.now());
      if (items > 0) {
        limiter.learn(items, units);
      }
    }
  }
}
