package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.BadValueException;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Run;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.WireClient;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one segment. It holds one page as bytes and decodes it a run at a time; a position is the
 * last item's key as DynamoDB JSON.
 */
final class ScanCursor implements Cursor {
  private final WireClient wire;
  private final ScanPlan scan;
  private final ItemReader reader;
  private final ScanPace pace;
  private final Split split;
  private byte @Nullable [] nextPageAfter;
  private @Nullable ItemPage page;
  private ScanPace.@Nullable Request request;

  ScanCursor(WireClient wire, ScanPlan scan, ItemReader reader, ScanPace pace, Split split) {
    this.wire = wire;
    this.scan = scan;
    this.reader = reader;
    this.pace = pace;
    this.split = split;
    this.nextPageAfter = split.position();
  }

  @Override
  public Run fetch() throws IOException {
    Run run = new Run();
    ItemPage items = page == null ? nextPage(run) : page;
    if (items == null) {
      return run.end(null, Run.Next.YIELD);
    }
    page = items;
    while (items.nextItem()) {
      decode(items, run);
      // Without the keys' names, the only position is the page's end.
      if (run.isFull() && !scan.keyNames().isEmpty()) {
        return run.end(items.itemPosition(), Run.Next.MORE);
      }
    }
    page = null;
    nextPageAfter = items.lastKey();
    pace.settle(Objects.requireNonNull(request), items);
    run.consumed(items.consumedUnits());
    if (nextPageAfter == null) {
      return run.end(null, Run.Next.END);
    }
    return run.end(nextPageAfter, pace.isLimited() ? Run.Next.YIELD : Run.Next.MORE);
  }

  /**
   * Null if it is another segment's turn. Under a limit a reader's segments all take turns, so that
   * it knows its share from the start, and none ends long before the others.
   */
  private @Nullable ItemPage nextPage(Run run) throws IOException {
    int segment = Segments.segmentOf(split);
    int segments = Segments.countOf(split);
    request = pace.isLimited() && pace.include(segment, segments) ? null : pace.request(scan);
    if (request == null) {
      return null;
    }
    run.requested();
    return request.plan().fetch(wire, segment, segments, nextPageAfter);
  }

  private void decode(ItemPage items, Run run) throws IOException {
    try {
      run.add(items.read(reader), items.itemBytes());
    } catch (BadValueException e) {
      String item = items.skipItem();
      run.reject(
          ConnectorException.badRow("read " + scan.address(), items.itemKey(), e),
          json -> json.writeRawValue(item));
    }
  }
}
