package io.cloudconnectors.bench.datahub;

import static io.cloudconnectors.bench.datahub.DataHubServer.PROJECT;
import static io.cloudconnectors.bench.datahub.DataHubServer.TOPIC;

import com.aliyun.datahub.client.DatahubClient;
import com.aliyun.datahub.client.model.CursorType;
import com.aliyun.datahub.client.model.GetRecordsResult;
import com.aliyun.datahub.client.model.RecordSchema;
import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.testkit.Receipt;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A reader by hand on the SDK, with no engine: a thread for each shard, and full pages. */
public final class SdkRead {
  private SdkRead() {}

  public static void main(String[] args) throws Exception {
    Trial trial = Trial.of(args);
    DatahubClient client = SdkRecords.client(trial);
    RecordSchema schema = SdkRecords.schema(client);
    SeaTunnelRowType type = trial.rows().shape().rowType();
    SdkRecords.onEachShard(index -> {
      String shard = String.valueOf(index);
      Receipt receipt = Receipts.ofThisThread();
      String cursor = client.getCursor(PROJECT, TOPIC, shard, CursorType.OLDEST).getCursor();
      GetRecordsResult page;
      do {
        page = client.getRecords(PROJECT, TOPIC, shard, schema, cursor, 1000);
        page.getRecords().forEach(record -> receipt.add(SdkRecords.fields(type, record)));
        cursor = page.getNextCursor();
      } while (page.getRecordCount() > 0);
    });
    Receipts.save(trial);
    System.exit(0);
  }
}
