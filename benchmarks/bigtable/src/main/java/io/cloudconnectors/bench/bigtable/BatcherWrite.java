package io.cloudconnectors.bench.bigtable;

import com.google.api.gax.batching.Batcher;
import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.BigtableDataSettings;
import com.google.cloud.bigtable.data.v2.models.RowMutationEntry;
import com.google.cloud.bigtable.data.v2.stub.BigtableBatchingCallSettings;
import io.cloudconnectors.bench.Trial;
import java.io.IOException;

/** Google's Batcher with no engine around it: what Beam, Flink and Spark write through. */
public final class BatcherWrite {
  /** The same as ours. The default of 100 is slower here. */
  private static final long BATCH_ROWS = 5000;

  private BatcherWrite() {}

  /** The Batcher does not count mutations, of which a request takes 100,000. */
  static long batchRows(Cells cells) {
    return Math.min(BATCH_ROWS, 100_000 / cells.count());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the Batcher throws if any entry failed.
  public static void main(String[] args) throws IOException, InterruptedException {
    Trial trial = Trial.of(args);
    Cells cells = new Cells(trial.rows());
    BigtableDataSettings.Builder settings = GoogleClient.settings(trial);
    BigtableBatchingCallSettings.Builder bulk = settings.stubSettings().bulkMutateRowsSettings();
    bulk.setBatchingSettings(
        bulk.getBatchingSettings().toBuilder().setElementCountThreshold(batchRows(cells)).build());
    try (BigtableDataClient client = BigtableDataClient.create(settings.build())) {
      Batcher<RowMutationEntry, Void> batcher = client.newBulkMutationBatcher(GoogleClient.TABLE);
      for (long number = 0; number < trial.rows().count(); number++) {
        batcher.add(cells.entry(trial.rows().row(number)));
      }
      batcher.close();
    }
  }
}
