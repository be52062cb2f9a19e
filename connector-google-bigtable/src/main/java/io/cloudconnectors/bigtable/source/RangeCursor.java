package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.RowSet;
import io.cloudconnectors.bigtable.client.Responses;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Run;
import io.cloudconnectors.core.source.Split;
import java.io.IOException;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a key range with one ReadRows stream. */
final class RangeCursor implements Cursor {
  private final TableClient client;
  private final ChunkReader chunks;
  private final Set<RangeCursor> open;

  /** Null if nothing was left to read. */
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
                    .setRowsLimit(rowLimit == 0 ? 0 : rowLimit - rowsBefore));
    open.add(this);
  }

  /** Waits only while the run is empty, so that a failing stream takes no row with it. */
  @Override
  public Run fetch() throws IOException {
    Run run = new Run();
    if (stream != null && !counted) {
      counted = true;
      run.requested();
    }
    RowKey before = chunks.lastKey();
    chunks.readInto(run);
    while (run.rows().isEmpty() && chunks.lastKey().equals(before)) {
      byte[] response = stream == null ? null : client.next(stream);
      if (response == null) {
        chunks.requireNoOpenRow();
        return run.end(null, Run.Next.END);
      }
      chunks.feed(response);
      chunks.readInto(run);
    }
    Position afterRows = Position.after(rowsBefore + chunks.rows(), chunks.lastKey());
    return run.end(decoder.refine(afterRows).toBytes(), Run.Next.MORE);
  }

  @Override
  public void close() {
    if (open.remove(this) && stream != null) {
      stream.cancel();
    }
  }
}
