package io.cloudconnectors.bench.dynamodb;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cloudconnectors.bench.Calls;
import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.bench.Server;
import io.cloudconnectors.bench.Store;
import io.cloudconnectors.bench.Verdict;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** One table keyed by {@code id}, with DescribeTable, BatchWriteItem and Scan. */
final class DynamoDbServer implements Server {
  static final String TABLE = "bench";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MAX_BATCH = 25;
  private static final String DESCRIPTION =
      """
      {"Table":{"TableName":"%s","TableStatus":"ACTIVE","TableSizeBytes":%s,
      "KeySchema":[{"AttributeName":"id","KeyType":"HASH"}],
      "AttributeDefinitions":[{"AttributeName":"id","AttributeType":"S"}],
      "BillingModeSummary":{"BillingMode":"PAY_PER_REQUEST"},
      "ProvisionedThroughput":{"ReadCapacityUnits":0,"WriteCapacityUnits":0}}}
      """;

  private final Calls calls;
  private final Store store;
  private final Pages pages;
  private final HttpListener listener;

  private DynamoDbServer(Rows expected, Rows held, Calls calls) throws IOException {
    SeaTunnelRowType type = expected.shape().rowType();
    this.calls = calls;
    store =
        new Store(
            expected.keys(),
            key -> ItemChecksums.ofItem(new ItemJson(type, expected.newest(key)).bytes()));
    pages = new Pages(held);
    listener = new HttpListener(this::answer);
  }

  static Server expecting(Rows rows, Calls calls) throws IOException {
    return new DynamoDbServer(rows, new Rows(Shape.LEDGER, 1), calls);
  }

  static Server holding(Rows rows, Calls calls) throws IOException {
    return new DynamoDbServer(new Rows(Shape.LEDGER, 0), rows, calls);
  }

  private ByteBuffer[] answer(HttpListener.Request request) throws IOException {
    String target = request.header("X-Amz-Target");
    return switch (target) {
      case "DynamoDB_20120810.BatchWriteItem" -> write(request.body());
      case "DynamoDB_20120810.Scan" -> scan(request.body());
      case "DynamoDB_20120810.DescribeTable" ->
          reply(200, HttpListener.bytes(DESCRIPTION.formatted(TABLE, pages.tableBytes())));
      default -> refusal("UnknownOperationException", target);
    };
  }

  private ByteBuffer[] write(ByteBuffer body) {
    long due = calls.begin();
    List<ItemChecksums.Put> puts = ItemChecksums.ofBatch(body);
    if (puts.isEmpty() || puts.size() > MAX_BATCH || repeatsAKey(puts)) {
      return refusal("ValidationException", "A batch holds 1 to 25 items with distinct keys");
    }
    puts.forEach(put -> store.put(put.key(), put.checksum()));
    ByteBuffer[] reply = reply(200, HttpListener.bytes("{\"UnprocessedItems\":{}}"));
    calls.end(due);
    return reply;
  }

  private static boolean repeatsAKey(List<ItemChecksums.Put> puts) {
    for (int i = 0; i < puts.size(); i++) {
      for (int j = 0; j < i; j++) {
        if (puts.get(i).key() == puts.get(j).key()) {
          return true;
        }
      }
    }
    return false;
  }

  private ByteBuffer[] scan(ByteBuffer body) throws IOException {
    long due = calls.begin();
    ByteBuffer[] reply =
        reply(200, pages.scan(JSON.readTree(body.array(), body.arrayOffset(), body.remaining())));
    calls.end(due);
    return reply;
  }

  private static ByteBuffer[] refusal(String type, String message) {
    return reply(
        400, HttpListener.bytes("{\"__type\":\"" + type + "\",\"message\":\"" + message + "\"}"));
  }

  private static ByteBuffer[] reply(int status, ByteBuffer... body) {
    CRC32 crc = new CRC32();
    for (ByteBuffer part : body) {
      crc.update(part.duplicate());
    }
    return HttpListener.reply(
        status,
        "Content-Type: application/x-amz-json-1.0\r\nx-amz-crc32: " + crc.getValue() + "\r\n",
        body);
  }

  @Override
  public int port() {
    return listener.port();
  }

  @Override
  public Verdict audit() {
    return store.audit();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
