package io.cloudconnectors.bench.bigtable;

import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.Filters;
import com.google.cloud.bigtable.data.v2.models.Query;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.models.RowCell;
import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** A parallel scan written by hand on Google's readRows: a few threads, and no engine. */
public final class ReadRowsScan {
  private static final int THREADS = 4;

  private ReadRowsScan() {}

  /** Reads one shard, and hands over each row's fields. */
  interface Scan {
    void read(BigtableDataClient client, Query shard, Cells cells, Consumer<Object[]> out);
  }

  public static void main(String[] args) throws Exception {
    run(
        Trial.of(args),
        (client, shard, cells, out) ->
            client.readRows(shard).forEach(row -> out.accept(fields(row, cells))));
  }

  static void run(Trial trial, Scan scan) throws Exception {
    Cells cells = new Cells(trial.rows());
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (BigtableDataClient client = GoogleClient.open(trial)) {
      Query query =
          Query.create(GoogleClient.TABLE).filter(Filters.FILTERS.limit().cellsPerColumn(1));
      List<Future<?>> shards = new ArrayList<>();
      for (Query shard : query.shard(client.sampleRowKeys(GoogleClient.TABLE))) {
        shards.add(
            threads.submit(() -> scan.read(client, shard, cells, Receipts.ofThisThread()::add)));
      }
      for (Future<?> shard : shards) {
        shard.get();
      }
    } finally {
      threads.shutdown();
    }
    Receipts.save(trial);
  }

  private static Object[] fields(Row row, Cells cells) {
    Object[] fields = new Object[cells.count()];
    fields[0] = row.getKey().toStringUtf8();
    for (RowCell cell : row.getCells()) {
      int field = cells.field(cell.getQualifier());
      fields[field] = cells.decode(field, cell.getValue());
    }
    return fields;
  }
}
