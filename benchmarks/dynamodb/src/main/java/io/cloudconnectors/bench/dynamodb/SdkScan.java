package io.cloudconnectors.bench.dynamodb;

import io.cloudconnectors.bench.Receipts;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.testkit.Receipt;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/** A parallel scan written by hand on the SDK: a thread for each segment, and no engine. */
public final class SdkScan {
  static final int SEGMENTS = 4;
  static final StaticCredentialsProvider CREDENTIALS =
      StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy"));

  private SdkScan() {}

  public static void main(String[] args) throws Exception {
    Trial trial = Trial.of(args);
    SeaTunnelRowType type = trial.rows().shape().rowType();
    try (DynamoDbClient client =
        DynamoDbClient.builder()
            .httpClientBuilder(Apache5HttpClient.builder())
            .endpointOverride(URI.create(trial.url()))
            .region(Region.US_EAST_1)
            .credentialsProvider(CREDENTIALS)
            .build()) {
      List<Thread> threads = new ArrayList<>();
      for (int segment = 0; segment < SEGMENTS; segment++) {
        ScanRequest request = request().segment(segment).build();
        threads.add(
            new Thread(() -> client.scanPaginator(request).forEach(page -> receive(type, page))));
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
    }
    Receipts.save(trial);
  }

  static ScanRequest.Builder request() {
    return ScanRequest.builder().tableName(DynamoDbServer.TABLE).totalSegments(SEGMENTS);
  }

  static void receive(SeaTunnelRowType type, ScanResponse page) {
    Receipt receipt = Receipts.ofThisThread();
    page.items().forEach(item -> receipt.add(SdkItems.fields(type, item)));
  }
}
