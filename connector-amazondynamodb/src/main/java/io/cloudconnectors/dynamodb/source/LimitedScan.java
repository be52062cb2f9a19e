package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.source.ReadLimiter;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.WireClient;
import java.io.IOException;
import lombok.Getter;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** A scan whose pages are sized and spaced to the capacity that the job allows itself. */
final class LimitedScan {
  /** What an item of 400 KB costs in a consistent read. */
  private static final double MOST_UNITS_PER_ITEM = 100;

  private final WireClient wire;
  @Getter private final ReadLimiter limiter;

  /** A page, and the leave under which it was fetched if there is a limit. */
  @Value
  static class Page {
    ItemPage items;
    ReadLimiter.@Nullable Permit permit;
  }

  LimitedScan(WireClient wire, double unitsPerSecond) {
    this.wire = wire;
    this.limiter = new ReadLimiter(unitsPerSecond, MOST_UNITS_PER_ITEM);
  }

  /** Adds a segment's share to this reader's, and returns whether that changed it. */
  boolean include(int segment, int segments) {
    return limiter.isLimited() && limiter.include(Integer.toString(segment), segments);
  }

  /** Returns null if it is too early for another page. */
  @Nullable Page tryFetch(ScanPlan plan, int segment, int segments, byte @Nullable [] after)
      throws IOException {
    if (!limiter.isLimited()) {
      return new Page(plan.fetch(wire, segment, segments, after), null);
    }
    Integer pageSize = plan.pageSize();
    ReadLimiter.Permit permit =
        limiter.tryAcquire(pageSize == null ? Integer.MAX_VALUE : pageSize, plan.mostUnits());
    return permit == null
        ? null
        : new Page(plan.atMost(permit.items()).fetch(wire, segment, segments, after), permit);
  }

  /** Charges what a page really cost, once it has been read to its end. */
  void settle(Page page) {
    ItemPage items = page.items();
    if (page.permit() != null) {
      limiter.settle(
          page.permit(), items.consumedUnits(), items.lastKey() == null ? 0 : items.scanned());
    }
  }
}
