package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.RowFilter;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.value.FieldType;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;

/** One reader's connection to a table. */
@RequiredArgsConstructor
final class BigtableSourceSession implements SourceSession {
  private final BigtableSourceSettings settings;
  private final RowFilter filter;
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
        settings.rowLimit(),
        cookies.computeIfAbsent(split.splitId(), id -> new RoutingCookies()),
        this::decoder,
        open);
  }

  private Decoder decoder(Position start) {
    if (settings.sampled()) {
      return new SampledRowDecoder(
          settings.address().name(),
          FieldType.of(settings.declared().getSeaTunnelRowType()).fields());
    }
    RowLayout layout = settings.layout();
    return layout == null
        ? new CellDecoder(start)
        : new RowDecoder(settings.address().name(), layout);
  }

  @Override
  public void close() {
    open.forEach(RangeCursor::close);
    client.close();
  }
}
