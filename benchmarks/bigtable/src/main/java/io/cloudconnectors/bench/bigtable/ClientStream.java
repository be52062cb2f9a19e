package io.cloudconnectors.bench.bigtable;

import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamMutation;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecord;
import com.google.cloud.bigtable.data.v2.models.Range;
import com.google.cloud.bigtable.data.v2.models.ReadChangeStreamQuery;
import com.google.cloud.bigtable.data.v2.models.SetCell;
import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.testkit.Receipt;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A change stream read by hand with Google's client: a thread for each partition, and no engine.
 */
public final class ClientStream {
  private ClientStream() {}

  public static void main(String[] args) throws Exception {
    Trial trial = Trial.of(args);
    try (BigtableDataClient client = GoogleClient.open(trial);
        ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<?> partition :
          client.generateInitialChangeStreamPartitions(BigtableServer.TABLE).stream()
              .map(range -> threads.submit(() -> read(client, range)))
              .toList()) {
        partition.get();
      }
    }
    Receipts.save(trial);
  }

  private static void read(BigtableDataClient client, Range.ByteStringRange partition) {
    Receipt receipt = Receipts.ofThisThread();
    for (ChangeStreamRecord record :
        client.readChangeStream(
            ReadChangeStreamQuery.create(BigtableServer.TABLE)
                .streamPartition(partition)
                .startTime(Instant.now()))) {
      if (record instanceof ChangeStreamMutation change) {
        byte[] key = change.getRowKey().toByteArray();
        for (int i = 0; i < change.getEntries().size(); i++) {
          SetCell cell = (SetCell) change.getEntries().get(i);
          receipt.add(
              new Object[] {
                key,
                cell.getFamilyName(),
                cell.getQualifier().toByteArray(),
                cell.getTimestamp(),
                cell.getValue().toByteArray(),
                null,
                i + 1 < change.getEntries().size()
              });
        }
      }
    }
  }
}
