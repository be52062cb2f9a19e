package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sample from many segments of a scan, read as the job would read them. */
final class ScanSample extends Sample {
  private static final int SEGMENTS = 16;

  /** A filter that few items pass must not make the job read its table twice. */
  private static final int MOST_ITEMS_FILTERED = 100;

  private final ScanPlan scan;
  private final LimitedScan pages;
  private long scanned;

  ScanSample(DynamoDbSourceSettings settings, ScanPlan scan, LimitedScan pages) {
    super(settings);
    this.scan = scan;
    this.pages = pages;
  }

  /**
   * Each round shares what is left among the segments that have more, so a small table is read
   * whole.
   */
  @Override
  boolean take() {
    boolean whole = true;
    int segments = scan.selection().isQuery() ? 1 : SEGMENTS;
    Map<Integer, byte @Nullable []> open = new LinkedHashMap<>();
    for (int segment = 0; segment < segments; segment++) {
      open.put(segment, null);
      pages.include(segment, segments);
    }
    int size = settings().sampleSize();
    while (!open.isEmpty() && taken() < size && scanned < (long) size * MOST_ITEMS_FILTERED) {
      // With a filter, a page is as large as its share of matches has needed so far.
      long share =
          (size - taken() + open.size() - 1L) / open.size() * (scanned + 1) / (taken() + 1);
      ScanPlan plan = scan.atMost((int) Math.max(1, Math.min(Integer.MAX_VALUE, share)));
      for (Integer segment : new ArrayList<>(open.keySet())) {
        whole &= taken() < size;
        byte[] lastKey =
            taken() >= size
                ? null
                : scan.address()
                    .retries()
                    .call(
                        "sample " + scan.address(),
                        () -> add(plan, segment, segments, open.get(segment)))
                    .lastKey();
        if (lastKey == null) {
          open.remove(segment);
        } else {
          open.put(segment, lastKey);
        }
      }
    }
    return whole && open.isEmpty();
  }

  private ItemPage add(ScanPlan plan, int segment, int segments, byte @Nullable [] after)
      throws IOException {
    LimitedScan.Page fetched = pages.tryFetch(plan, segment, segments, after);
    while (fetched == null) {
      RetryPolicy.pause(pages.limiter().nanosToWait());
      fetched = pages.tryFetch(plan, segment, segments, after);
    }
    ItemPage page = fetched.items();
    while (page.nextItem()) {
      add(page.json());
    }
    scanned += page.scanned();
    pages.settle(fetched);
    return page;
  }
}
