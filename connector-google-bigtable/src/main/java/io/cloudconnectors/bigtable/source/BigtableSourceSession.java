package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.RowFilter;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;

/** One reader's connection to a table. */
@RequiredArgsConstructor
final class BigtableSourceSession implements SourceSession {
  private final RowFilter filter;
  private final long rowLimit;
  private final Function<Position, Decoder> decoders;
  private final TableClient client;

  /** The connection may outlive this session, so the session ends its own streams. */
  private final Set<RangeCursor> open = ConcurrentHashMap.newKeySet();

  /** The cursors that follow each other on a split are attempts of one operation. */
  private final Map<String, RoutingCookies> cookies = new ConcurrentHashMap<>();

  @Override
  public Cursor cursor(Split split) {
    return new RangeCursor(
        client,
        split,
        filter,
        rowLimit,
        cookies.computeIfAbsent(split.splitId(), id -> new RoutingCookies()),
        decoders,
        open);
  }

  @Override
  public void close() {
    open.forEach(RangeCursor::close);
    client.close();
  }
}
