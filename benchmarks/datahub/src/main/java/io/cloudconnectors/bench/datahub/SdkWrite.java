package io.cloudconnectors.bench.datahub;

import static io.cloudconnectors.bench.datahub.DataHubServer.PROJECT;
import static io.cloudconnectors.bench.datahub.DataHubServer.SHARDS;
import static io.cloudconnectors.bench.datahub.DataHubServer.TOPIC;

import com.aliyun.datahub.client.DatahubClient;
import com.aliyun.datahub.client.model.RecordEntry;
import com.aliyun.datahub.client.model.RecordSchema;
import io.cloudconnectors.bench.Trial;
import java.util.ArrayList;
import java.util.List;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/**
 * A writer by hand on the SDK, with no engine: a thread for each shard makes its own rows and puts
 * them in batches of 1 MB or 10,000 records.
 */
public final class SdkWrite {
  private static final int BATCH_BYTES = 1 << 20;

  private SdkWrite() {}

  /** Smaller than Alibaba advises, and easier on the garbage collector. */
  public static final class SmallBatches {
    private SmallBatches() {}

    public static void main(String[] args) throws InterruptedException {
      write(Trial.of(args), 1_000);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    write(Trial.of(args), 10_000);
  }

  private static void write(Trial trial, int batchRecords) throws InterruptedException {
    DatahubClient client = SdkRecords.client(trial);
    RecordSchema schema = SdkRecords.schema(client);
    SeaTunnelRowType type = trial.rows().shape().rowType();
    long count = trial.rows().count();
    SdkRecords.onEachShard(shard -> {
      long end = count * (shard + 1) / SHARDS;
      for (long number = count * shard / SHARDS; number < end; ) {
        List<RecordEntry> batch = new ArrayList<>();
        for (int bytes = 0; number < end && bytes < BATCH_BYTES && batch.size() < batchRecords; ) {
          RecordEntry record = SdkRecords.record(schema, type, trial.rows().row(number++));
          batch.add(record);
          bytes += record.getRecordData().getDataSize();
        }

        client.putRecordsByShard(PROJECT, TOPIC, String.valueOf(shard), batch);
      }
    });
    // The SDK cannot be closed, and its threads would keep the process for a minute.
    System.exit(0);
  }
}
