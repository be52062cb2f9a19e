package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.verify.KeyScan;
import java.util.Collections;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Scans a table for its rows' keys, or for the places of all its cells. No value is read. */
@RequiredArgsConstructor
public final class StoredKeys implements KeyScan {
  private static final long serialVersionUID = 1L;
  private static final int SPLITS_PER_READER = 16;

  private final TableAddress address;
  private final boolean cellMode;

  @Override
  public String name() {
    return "the keys of " + address.name();
  }

  /** This asks the service, since only one JVM ever plans this scan. */
  @Override
  public List<Split> splits(int parallelism) {
    try (TableClient client = address.open()) {
      return KeyRange.splits(
          Tablets.cut(
              Tablets.sample(
                  client, Collections.singletonList(new KeyRange(RowKey.EMPTY, RowKey.EMPTY))),
              parallelism * SPLITS_PER_READER));
    }
  }

  @Override
  public int concurrency() {
    return 2 * SPLITS_PER_READER;
  }

  @Override
  public SourceSession open() {
    return new BigtableSourceSession(
        ScanFilter.withoutValues(cellMode), 0, start -> new WholeRows(this::add), address.open());
  }

  private void add(RowKey key, List<Cell> cells, RowBatch batch) {
    if (cellMode) {
      cells.forEach(cell -> add(cell.identityIn(key), batch));
    } else {
      add(key.bytes(), batch);
    }
  }

  private static void add(byte[] identity, RowBatch batch) {
    batch.add(new SeaTunnelRow(new Object[] {identity}), identity.length);
  }
}
