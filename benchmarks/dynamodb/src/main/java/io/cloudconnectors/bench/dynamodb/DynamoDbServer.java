package io.cloudconnectors.bench.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.bench.Calls;
import io.cloudconnectors.bench.Delays;
import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.bench.Lazy;
import io.cloudconnectors.bench.Server;
import io.cloudconnectors.bench.Store;
import io.cloudconnectors.bench.Verdict;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** One table keyed by {@code id}, with its stream. */
final class DynamoDbServer implements Server {
  static final String TABLE = "bench";

  /** It holds the rows that are expected of the other. */
  static final String FILLED = "filled";

  /** What a put is said to cost, as with one index. */
  static final int UNITS_PER_PUT = 2;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MAX_BATCH = 25;
  private static final Rows NONE = new Rows(Shape.LEDGER, 0);
  private static final Duration MIRROR_TIME = Duration.ofSeconds(15);

  private final Calls calls;
  private final Store store;
  private final Pages pages;

  /** It is made when a job first describes its table, which is before the clock starts. */
  private final Supplier<Pages> filled;

  private final StreamLog stream;
  private final Delays delays = new Delays();
  private final boolean mirrors;
  private final HttpListener listener;

  private DynamoDbServer(Rows expected, Rows held, Rows changes, Calls calls) throws IOException {
    mirrors = expected.count() > 0 && changes.count() > 0;
    stream = new StreamLog(changes, mirrors ? MIRROR_TIME : Duration.ZERO);
    SeaTunnelRowType type = expected.shape().rowType();
    this.calls = calls;
    store =
        new Store(
            expected.keys(),
            key -> ItemChecksums.ofItem(new ItemJson(type, expected.newest(key)).bytes()));
    pages = new Pages(held);
    filled = Lazy.of(() -> new Pages(expected));
    listener = new HttpListener(this::answer);
  }

  static Server expecting(Rows rows, Calls calls) throws IOException {
    return new DynamoDbServer(rows, new Rows(Shape.LEDGER, 1), NONE, calls);
  }

  static Server holding(Rows rows, Calls calls) throws IOException {
    return new DynamoDbServer(NONE, rows, NONE, calls);
  }

  static Server copying(Rows rows, Calls calls) throws IOException {
    return new DynamoDbServer(rows, rows, NONE, calls);
  }

  static Server streaming(Rows rows, Calls calls) throws IOException {
    return new DynamoDbServer(NONE, new Rows(Shape.LEDGER, 1), rows, calls);
  }

  /** Gives the rows out as changes, one after the other, and expects them back. */
  static Server mirroring(Rows rows, Calls calls) throws IOException {
    return new DynamoDbServer(rows, new Rows(Shape.LEDGER, 1), rows, calls);
  }

  private ByteBuffer[] answer(HttpListener.Request request) throws IOException {
    String target = request.header("X-Amz-Target");
    return switch (target) {
      case "DynamoDB_20120810.BatchWriteItem" -> write(request.body());
      case "DynamoDB_20120810.BatchGetItem" -> lookUp(parse(request));
      case "DynamoDB_20120810.UpdateItem" -> update(parse(request));
      case "DynamoDB_20120810.Scan", "DynamoDB_20120810.Query" -> scan(parse(request));
      case "DynamoDBStreams_20120810.DescribeStream" -> control(stream.describe());
      case "DynamoDBStreams_20120810.GetShardIterator" -> control(stream.iterator(parse(request)));
      case "DynamoDBStreams_20120810.GetRecords" -> records(parse(request));
      case "DynamoDB_20120810.DescribeTable" ->
          reply(
              200,
              HttpListener.bytes(
                  """
                  {"Table":{"TableName":"%s","TableStatus":"ACTIVE","TableSizeBytes":%s,"LatestStreamArn":"%s",
                  "StreamSpecification":{"StreamEnabled":true,"StreamViewType":"NEW_AND_OLD_IMAGES"},
                  "KeySchema":[{"AttributeName":"id","KeyType":"HASH"}],
                  "AttributeDefinitions":[{"AttributeName":"id","AttributeType":"S"}],
                  "BillingModeSummary":{"BillingMode":"PAY_PER_REQUEST"},
                  "ProvisionedThroughput":{"ReadCapacityUnits":0,"WriteCapacityUnits":0}}}
                  """
                      .formatted(TABLE, pagesOf(parse(request)).tableBytes(), StreamLog.ARN)));
      default -> refusal("UnknownOperationException", target);
    };
  }

  private ByteBuffer[] write(ByteBuffer body) {
    long due = calls.begin();
    List<ItemChecksums.Put> puts = ItemChecksums.ofBatch(body);
    if (puts.isEmpty() || puts.size() > MAX_BATCH || repeatsAKey(puts)) {
      return refusal("ValidationException", "A batch holds 1 to 25 items with distinct keys");
    }
    if (!calls.allowance().admits()) {
      calls.end(due);
      return refusal("ProvisionedThroughputExceededException", "The table is at its capacity");
    }
    calls.allowance().pay(puts.size());
    puts.forEach(put -> store.put(put.key(), put.checksum()));
    if (mirrors) {
      puts.forEach(put -> delays.add(due - stream.writtenAt(put.key())));
    }
    String cost =
        asksForCost(body)
            ? ",\"ConsumedCapacity\":[{\"CapacityUnits\":" + UNITS_PER_PUT * puts.size() + "}]"
            : "";
    ByteBuffer[] reply = reply(200, HttpListener.bytes("{\"UnprocessedItems\":{}" + cost + "}"));
    calls.end(due);
    return reply;
  }

  /** Those that do, ask at the request's end. */
  private static boolean asksForCost(ByteBuffer body) {
    return UTF_8.decode(body.duplicate().position(body.limit() - 10)).toString().contains("TOTAL");
  }

  /** Takes each name's value to stand under the same alias, as the connector writes it. */
  private ByteBuffer[] update(JsonNode request) throws IOException {
    long due = calls.begin();
    ObjectNode item = request.get("Key").deepCopy();
    for (Map.Entry<String, JsonNode> name : request.get("ExpressionAttributeNames").properties()) {
      item.set(
          name.getValue().asText(),
          request.get("ExpressionAttributeValues").get(name.getKey().replace('#', ':')));
    }
    store.put(
        Long.parseLong(item.at("/id/S").asText().substring(1)),
        ItemChecksums.ofItem(JSON.writeValueAsBytes(item)));
    calls.end(due);
    return reply(200, HttpListener.bytes("{}"));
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

  private static JsonNode parse(HttpListener.Request request) throws IOException {
    ByteBuffer body = request.body();
    return JSON.readTree(body.array(), body.arrayOffset(), body.remaining());
  }

  private Pages pagesOf(JsonNode request) {
    return request.path("TableName").asText().equals(FILLED) ? filled.get() : pages;
  }

  private ByteBuffer[] lookUp(JsonNode request) {
    long due = calls.begin();
    ByteBuffer[] reply =
        reply(200, filled.get().lookUp(request.at("/RequestItems/" + FILLED + "/Keys")));
    calls.end(due);
    return reply;
  }

  private ByteBuffer[] scan(JsonNode request) {
    // A sample, or the trial of an expression, is part of the job's start and moves no rows.
    if (request.has("ReturnConsumedCapacity")
        && request.has("Limit")
        && (request.get("Limit").asInt() == 1 || !request.has("ProjectionExpression"))) {
      return control(pages.scan(request));
    }
    long due = calls.begin();
    ByteBuffer[] reply = reply(200, pagesOf(request).scan(request));
    calls.end(due);
    return reply;
  }

  private ByteBuffer[] records(JsonNode request) {
    long due = calls.begin();
    ByteBuffer[] reply = reply(200, stream.records(request));
    calls.end(due);
    return reply;
  }

  private ByteBuffer[] control(ByteBuffer... body) {
    calls.pause();
    return reply(200, body);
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
  public String endTrial() {
    stream.rewind();
    return delays.endTrial();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
