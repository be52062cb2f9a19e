package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.RowSet;
import io.cloudconnectors.bigtable.client.Responses;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a key range with one ReadRows stream. */
final class RangeCursor implements Cursor {
  private final TableClient client;
  private final ChunkReader chunks;
  private final Set<RangeCursor> open;

  /** It is null if nothing was left to read. */
  private final @Nullable Responses stream;

  private final Decoder decoder;
  private final long rowsBefore;
  private boolean counted;

  /**
   * Opens the stream.
   *
   * @param open holds this cursor until it is closed
   */
  RangeCursor(
      TableClient client,
      Split split,
      RowFilter filter,
      long rowLimit,
      RoutingCookies cookies,
      Function<Position, Decoder> decoders,
      Set<RangeCursor> open) {
    this.client = client;
    this.open = open;
    Position start = Position.fromBytes(split.position());
    this.rowsBefore = start.rows();
    this.decoder = decoders.apply(start);
    this.chunks = new ChunkReader(decoder, start.isInsideRow() ? RowKey.EMPTY : start.key());
    RowRange rest = KeyRange.fromBytes(split.range()).rest(start);
    this.stream =
        rest == null || (rowLimit > 0 && rowsBefore >= rowLimit)
            ? null
            : client.readRows(
                ReadRowsRequest.newBuilder()
                    .setRows(RowSet.newBuilder().addRowRanges(rest))
                    .setFilter(filter)
                    .setRowsLimit(rowLimit == 0 ? 0 : rowLimit - rowsBefore),
                cookies);
    open.add(this);
  }

  /**
   * It takes another response only while the batch is empty, so that a failing stream takes no row
   * with it.
   */
  @Override
  public RowBatch fetch(RowBatch batch) throws IOException {
    if (stream != null && !counted) {
      counted = true;
      batch.requested();
    }
    RowKey before = chunks.lastKey();
    chunks.readInto(batch);
    while (batch.rows().isEmpty() && chunks.lastKey().equals(before)) {
      CompletionStage<?> arrival = stream == null ? null : stream.arrival();
      if (arrival != null) {
        return batch.awaiting(arrival);
      }
      byte[] response = stream == null ? null : client.next(stream);
      if (response == null) {
        chunks.requireNoOpenRow();
        return batch.end(null, RowBatch.Next.END);
      }
      chunks.feed(response);
      chunks.readInto(batch);
    }
    batch.covered(batch.wireBytes());
    Position afterRows = Position.after(rowsBefore + chunks.rows(), chunks.lastKey());
    return batch.end(decoder.refine(afterRows).toBytes(), RowBatch.Next.MORE);
  }

  @Override
  public void close() {
    if (open.remove(this) && stream != null) {
      stream.cancel();
    }
  }
}
