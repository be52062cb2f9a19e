package io.cloudconnectors.bench.bigtable;

import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.BulkMutation;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.testkit.Rows;
import java.io.IOException;
import java.util.stream.LongStream;

/** One batch of 100 rows at a time, which is the design of SeaTunnel's own sink. */
public final class SynchronousWrite {
  private static final int BATCH_ROWS = 100;

  private SynchronousWrite() {}

  public static void main(String[] args) throws IOException {
    Trial trial = Trial.of(args);
    Rows rows = trial.rows();
    Cells cells = new Cells(rows);
    try (BigtableDataClient client = GoogleClient.open(trial)) {
      for (long first = 0; first < rows.count(); first += BATCH_ROWS) {
        BulkMutation batch = BulkMutation.create(GoogleClient.TABLE);
        LongStream.range(first, Math.min(rows.count(), first + BATCH_ROWS))
            .forEach(number -> batch.add(cells.entry(rows.row(number))));
        client.bulkMutateRows(batch);
      }
    }
  }
}
