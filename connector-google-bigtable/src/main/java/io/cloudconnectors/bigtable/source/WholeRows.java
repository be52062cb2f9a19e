package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.RowSet;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.client.Responses;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Utf8;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/**
 * Gives each row with its cells as they are, to whatever is not making SeaTunnel rows of a schema.
 */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class WholeRows implements Decoder {
  private final Receiver receiver;
  private RowKey key = RowKey.EMPTY;
  private List<Cell> cells = new ArrayList<>();
  private String family = "";
  private ByteString qualifier = ByteString.EMPTY;

  /** Takes a row, and may add to the batch. */
  interface Receiver {
    void accept(RowKey key, List<Cell> cells, RowBatch batch);
  }

  /**
   * Reads the rows of some keys in one attempt, and gives those that exist in the order of their
   * keys. It ends early, and returns false, once the taker has returned false.
   */
  public static boolean read(
      TableClient client,
      Collection<RowKey> keys,
      RowFilter filter,
      BiPredicate<RowKey, List<Cell>> rows)
      throws IOException {
    RowSet.Builder set = RowSet.newBuilder();
    keys.forEach(each -> set.addRowKeys(Cell.view(each.bytes(), 0, each.bytes().length)));
    AtomicBoolean wanted = new AtomicBoolean(true);
    ChunkReader chunks =
        new ChunkReader(
            new WholeRows((key, cells, batch) -> wanted.set(wanted.get() && rows.test(key, cells))),
            RowKey.EMPTY);
    RowBatch unused = new RowBatch();
    Responses call =
        client.readFewRows(
            ReadRowsRequest.newBuilder().setRows(set).setFilter(filter),
            new RoutingCookies(),
            Duration.ofMinutes(1));
    try {
      for (byte[] response = client.next(call); response != null; response = client.next(call)) {
        chunks.feed(response);
        chunks.readInto(unused);
        if (!wanted.get()) {
          return false;
        }
      }
      chunks.requireNoOpenRow();
      return true;
    } finally {
      call.cancel();
    }
  }

  /** Shows a row to another decoder, as if it came from the service. */
  static void replay(RowKey key, List<Cell> cells, Decoder decoder, RowBatch batch) {
    long bytes = key.bytes().length;
    decoder.begin(key);
    for (Cell cell : cells) {
      byte[] family = Utf8.encode(cell.family());
      decoder.family(family, 0, family.length);
      decoder.qualifier(cell.qualifier().toByteArray(), 0, cell.qualifier().size());
      decoder.cell(cell.micros(), cell.value().toByteArray(), 0, cell.value().size());
      bytes += (long) cell.qualifier().size() + cell.value().size();
    }
    decoder.finish(bytes, batch);
  }

  @Override
  public void begin(RowKey next) {
    key = next;
    cells = new ArrayList<>(cells.size());
  }

  @Override
  public void family(byte[] bytes, int from, int length) {
    family = Utf8.decode(bytes, from, length);
  }

  @Override
  public void qualifier(byte[] bytes, int from, int length) {
    qualifier = Cell.view(bytes, from, length);
  }

  @Override
  public void cell(long micros, byte[] bytes, int from, int length) {
    cells.add(new Cell(family, qualifier, micros, Cell.view(bytes, from, length)));
  }

  @Override
  public void finish(long wireBytes, RowBatch batch) {
    receiver.accept(key, cells, batch);
  }
}
