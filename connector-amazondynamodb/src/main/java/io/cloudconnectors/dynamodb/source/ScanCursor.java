package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one segment. It holds one page as bytes and decodes it a batch at a time. A position is the
 * last item's key as DynamoDB JSON.
 */
final class ScanCursor implements Cursor {
  private final LimitedScan pages;
  private final ScanPlan scan;
  private final ItemReader reader;
  private final int segment;
  private final int segments;
  private byte @Nullable [] nextPageAfter;
  private LimitedScan.@Nullable Page page;

  ScanCursor(LimitedScan pages, ScanPlan scan, ItemReader reader, Split split) {
    this.pages = pages;
    this.scan = scan;
    this.reader = reader;
    this.segment = Segments.segmentOf(split);
    this.segments = Segments.countOf(split);
    this.nextPageAfter = split.position();
  }

  /**
   * Under a limit a reader's segments all take turns, so that it knows its share from the start,
   * and none ends long before the others.
   */
  @Override
  public RowBatch fetch(RowBatch batch) throws IOException {
    if (page == null) {
      if (pages.include(segment, segments)) {
        return batch.end(null, RowBatch.Next.YIELD);
      }
      page = pages.tryFetch(scan, segment, segments, nextPageAfter);
      if (page == null) {
        return batch.pauseFor(pages.limiter().nanosToWait());
      }
      batch.requested();
    }
    LimitedScan.Page current = page;
    ItemPage items = current.items();
    while (items.nextItem()) {
      decode(items, batch);
      // Without the keys' names, the only position is the page's end.
      if (batch.isFull() && !scan.keyNames().isEmpty()) {
        return batch.end(items.itemPosition(), RowBatch.Next.MORE);
      }
    }
    page = null;
    nextPageAfter = items.lastKey();
    pages.settle(current);
    batch.consumed(items.consumedUnits());
    batch.covered(items.scanned());
    if (nextPageAfter == null) {
      return batch.end(null, RowBatch.Next.END);
    }
    return batch.end(
        nextPageAfter, pages.limiter().isLimited() ? RowBatch.Next.YIELD : RowBatch.Next.MORE);
  }

  private void decode(ItemPage items, RowBatch batch) throws IOException {
    try {
      batch.add(items.read(reader), items.itemBytes());
    } catch (BadValueException e) {
      String item = items.skipItem();
      batch.reject(
          ConnectorException.badRow("read " + scan.address(), items.itemKey(), e),
          json -> json.writeRawValue(item));
    }
  }
}
