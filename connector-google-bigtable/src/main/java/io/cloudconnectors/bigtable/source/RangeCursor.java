package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.RowSet;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Run;
import io.cloudconnectors.core.source.Split;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a key range with one ReadRows stream. A position is the number of rows that the split has
 * given, as eight bytes, and then the last key that it has passed.
 */
final class RangeCursor implements Cursor {
  private final TableClient client;
  private final ChunkReader chunks;
  private final Set<RangeCursor> open;

  /** Null if nothing was left to read. */
  private final @Nullable BlockingClientCall<ReadRowsRequest, byte[]> stream;

  private long rows;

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
      RowDecoder decoder,
      Set<RangeCursor> open) {
    this.client = client;
    this.open = open;
    byte[] position = split.position() == null ? new byte[Long.BYTES] : split.position();
    RowKey last = new RowKey(Arrays.copyOfRange(position, Long.BYTES, position.length));
    this.rows = Longs.fromByteArray(position);
    this.chunks = new ChunkReader(decoder, last);
    RowRange rest = KeyRange.fromBytes(split.range()).after(last);
    this.stream =
        rest == null || (rowLimit > 0 && rows >= rowLimit)
            ? null
            : client.readRows(
                ReadRowsRequest.newBuilder()
                    .setRows(RowSet.newBuilder().addRowRanges(rest))
                    .setFilter(filter)
                    .setRowsLimit(rowLimit == 0 ? 0 : rowLimit - rows));
    open.add(this);
  }

  /** Waits only while the run is empty, so that a failing stream takes no row with it. */
  @Override
  public Run fetch() throws IOException {
    Run run = new Run();
    RowKey before = chunks.lastKey();
    chunks.readInto(run);
    while (chunks.lastKey().equals(before)) {
      byte[] response = stream == null ? null : client.next(stream);
      if (response == null) {
        chunks.requireNoOpenRow();
        return run.end(null, Run.Next.END);
      }
      chunks.feed(response);
      chunks.readInto(run);
    }
    rows += run.rows().size();
    return run.end(Bytes.concat(Longs.toByteArray(rows), chunks.lastKey().bytes()), Run.Next.MORE);
  }

  @Override
  public void close() {
    if (open.remove(this) && stream != null) {
      stream.cancel("The cursor is closed", null);
    }
  }
}
