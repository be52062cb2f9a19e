package io.cloudconnectors.bench.dynamodb;

import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.testkit.Receipt;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsRequest;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsResponse;
import software.amazon.awssdk.services.dynamodb.model.Shard;
import software.amazon.awssdk.services.dynamodb.model.ShardIteratorType;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/** A stream's consumer written by hand on the SDK: a thread for each shard, and no engine. */
public final class SdkStream {
  private SdkStream() {}

  public static void main(String[] args) throws Exception {
    Trial trial = Trial.of(args);
    SeaTunnelRowType type = trial.rows().shape().rowType();
    try (DynamoDbStreamsClient client =
        DynamoDbStreamsClient.builder()
            .httpClientBuilder(Apache5HttpClient.builder())
            .endpointOverride(URI.create(trial.url()))
            .region(Region.US_EAST_1)
            .credentialsProvider(SdkScan.CREDENTIALS)
            .build()) {
      List<Thread> threads = new ArrayList<>();
      for (Shard shard :
          client
              .describeStream(request -> request.streamArn(StreamLog.ARN))
              .streamDescription()
              .shards()) {
        threads.add(new Thread(() -> read(client, shard, type)));
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
    }
    Receipts.save(trial);
  }

  private static void read(DynamoDbStreamsClient client, Shard shard, SeaTunnelRowType type) {
    Receipt receipt = Receipts.ofThisThread();
    String iterator =
        client
            .getShardIterator(request ->
                request
                    .streamArn(StreamLog.ARN)
                    .shardId(shard.shardId())
                    .shardIteratorType(ShardIteratorType.TRIM_HORIZON))
            .shardIterator();
    while (iterator != null) {
      GetRecordsResponse page =
          client.getRecords(GetRecordsRequest.builder().shardIterator(iterator).build());
      page.records()
          .forEach(record -> receipt.add(SdkItems.fields(type, record.dynamodb().newImage())));
      iterator = page.nextShardIterator();
    }
  }
}
