package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.Patience;
import io.cloudconnectors.core.RateLimit;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import java.io.InterruptedIOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * Holds one reader to its share of the job's read capacity. Thread-safe.
 *
 * <p>Each segment brings an equal part of the capacity to the reader that has it, and leaves it
 * there when it ends. The shares thus never add up to more than the whole, however an engine deals
 * the segments out, and no reader needs to know of the others.
 */
final class ScanPace {
  /** A request takes about a tenth of a second's allowance, so that the rate is even. */
  private static final int REQUESTS_PER_SECOND = 10;

  /** Each request is rounded up to half a unit or one, which smaller pages would mostly be. */
  private static final double SMALLEST_REQUEST_UNITS = 2;

  private static final long LONGEST_WAIT = TimeUnit.MILLISECONDS.toNanos(100);

  private final double unitsPerSecond;
  private final RateLimit limit;
  private final Set<Integer> segments = new HashSet<>();
  private double share;

  /** Until the first reply, that of the largest item there can be. */
  private double unitsPerItem = 100;

  /** A request that may be sent now. */
  @Value
  static class Request {
    ScanPlan plan;
    double estimatedUnits;
    double share;
  }

  ScanPace(double unitsPerSecond) {
    this.unitsPerSecond = unitsPerSecond;
    this.limit = new RateLimit(unitsPerSecond);
  }

  boolean isLimited() {
    return unitsPerSecond != RateLimit.NONE;
  }

  /** Returns whether the segment is new to this reader. */
  synchronized boolean include(int segment, int ofSegments) {
    boolean added = segments.add(segment);
    share = (double) segments.size() / ofSegments;
    return added;
  }

  /** Null, after a short wait, if it is too early. A long wait would count as a stalled read. */
  @Nullable Request request(ScanPlan plan) throws InterruptedIOException {
    if (!isLimited()) {
      return new Request(plan, 0, 1);
    }
    long wait;
    synchronized (this) {
      long now = System.nanoTime();
      if (limit.readyAt() <= now) {
        double units =
            Math.max(SMALLEST_REQUEST_UNITS, unitsPerSecond * share / REQUESTS_PER_SECOND);
        ScanPlan sized = plan.atMost((int) Math.max(1, units / unitsPerItem));
        double estimate = Math.min(units, Objects.requireNonNull(sized.pageSize()) * unitsPerItem);
        Request request = new Request(sized, Math.min(estimate, plan.mostUnits()), share);
        limit.charge(request.estimatedUnits / share, now);
        return request;
      }
      wait = limit.readyAt() - now;
    }
    Patience.pause(Math.min(wait, LONGEST_WAIT));
    return null;
  }

  /** Charges what a page really cost, once it has been read to its end. */
  synchronized void settle(Request request, ItemPage page) {
    if (isLimited() && page.consumedUnits() > 0) {
      limit.charge(
          (page.consumedUnits() - request.estimatedUnits) / request.share, System.nanoTime());
      if (page.lastKey() != null && page.scanned() > 0) {
        unitsPerItem = page.consumedUnits() / page.scanned();
      }
    }
  }
}
