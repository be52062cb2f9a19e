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
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads one segment. It holds one page as bytes and decodes it a run at a time; a position is the
 * last item's key as DynamoDB JSON.
 */
final class ScanCursor implements Cursor {
  private final WireClient wire;
  private final ScanPlan scan;
  private final ItemReader reader;
  private final Split split;
  private byte @Nullable [] nextPageAfter;
  private @Nullable ItemPage page;

  ScanCursor(WireClient wire, ScanPlan scan, ItemReader reader, Split split) {
    this.wire = wire;
    this.scan = scan;
    this.reader = reader;
    this.split = split;
    this.nextPageAfter = split.position();
  }

  @Override
  public Run fetch() throws IOException {
    ItemPage items =
        page == null
            ? scan.fetch(wire, Segments.segmentOf(split), Segments.countOf(split), nextPageAfter)
            : page;
    page = items;
    Run run = new Run();
    while (items.nextItem()) {
      run.add(decode(items), items.itemBytes());
      // Without the keys' names, the only position is the page's end.
      if (run.isFull() && !scan.keyNames().isEmpty()) {
        return run.end(items.itemPosition(), Run.Next.MORE);
      }
    }
    page = null;
    nextPageAfter = items.lastKey();
    return run.end(nextPageAfter, nextPageAfter == null ? Run.Next.END : Run.Next.MORE);
  }

  private SeaTunnelRow decode(ItemPage items) throws IOException {
    try {
      return items.read(reader);
    } catch (BadValueException e) {
      throw ConnectorException.badRow("read " + scan.address(), items.itemKey(), e);
    }
  }
}
