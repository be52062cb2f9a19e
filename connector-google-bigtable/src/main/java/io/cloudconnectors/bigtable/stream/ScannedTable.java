package io.cloudconnectors.bigtable.stream;

import com.google.bigtable.admin.v2.ColumnFamily;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceTable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The table whose stream is read: its scan, and how its rows become SeaTunnel's. */
public interface ScannedTable extends SourceTable {
  TableAddress address();

  boolean isCellMode();

  /** Its families as they were when the job was planned. */
  Map<String, ColumnFamily> families();

  /** The families whose cells the job reads; null if those are all. */
  @Nullable Set<String> familiesRead();

  /**
   * Looks the rows up in one attempt, and gives the cells that the job reads of each that exists.
   */
  boolean lookUp(TableClient client, Collection<RowKey> keys, BiPredicate<RowKey, List<Cell>> rows)
      throws IOException;

  /** Makes rows by the schema, for one thread. It is not for cell mode. */
  RowMaker rowMaker();

  /** Adds the row that has these cells to a batch, or rejects it. */
  interface RowMaker {
    void add(RowKey key, List<Cell> cells, RowBatch batch);
  }
}
