package io.cloudconnectors.bench.datahub;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.GetRecordsRequest;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.bench.Calls;
import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.bench.Server;
import io.cloudconnectors.bench.Store;
import io.cloudconnectors.bench.Verdict;
import io.cloudconnectors.testkit.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/** One TUPLE topic whose shards have no limit on their rate. Records travel as LZ4 both ways. */
final class DataHubServer implements Server {
  static final String PROJECT = "bench";
  static final String TOPIC = "bench";
  static final int SHARDS = 16;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();
  private static final int FRAME_HEADER = 12;
  private static final int MAGIC = 0x44485542;
  private static final int MAX_REQUEST_BYTES = 4 << 20;
  private static final String RAW_SIZE = "x-datahub-content-raw-size";
  private static final String REQUEST_ID = "x-datahub-request-id: 0\r\n";
  private static final Pattern SHARD = Pattern.compile("^POST \\S+/shards/(\\d+) ");

  private final Rows rows;
  private final Calls calls;
  private final Store store;

  /** Null unless the rows are to be mirrored. */
  private final @Nullable Trickle trickle;

  private final List<ShardLog> logs;
  private final HttpListener listener;

  private DataHubServer(Rows rows, long expected, long held, Calls calls) throws IOException {
    SeaTunnelRowType type = rows.shape().rowType();
    this.rows = rows;
    this.calls = calls;
    trickle = expected > 0 && held > 0 ? new Trickle(held) : null;
    store =
        new Store(
            expected,
            number -> {
              byte[] values = RecordBytes.values(type, rows.row(number)).toByteArray();
              return RecordBytes.checksum(values, 0, values.length);
            });
    logs =
        IntStream.range(0, SHARDS)
            .parallel()
            .mapToObj(i -> new ShardLog(rows, held * i / SHARDS, held * (i + 1) / SHARDS))
            .toList();
    listener = new HttpListener(this::answer);
  }

  static Server expecting(Rows rows, Calls calls) throws IOException {
    return new DataHubServer(rows, rows.count(), 0, calls);
  }

  static Server mirroring(Rows rows, Calls calls) throws IOException {
    return new DataHubServer(rows, rows.count(), rows.count(), calls);
  }

  static Server holding(Rows rows, Calls calls) throws IOException {
    return new DataHubServer(rows, 0, rows.count(), calls);
  }

  private ByteBuffer[] answer(HttpListener.Request request) throws IOException {
    if (request.head().startsWith("GET ")) {
      calls.pause();
      return json(request.head().contains("/shards ") ? shards() : topic());
    }
    String action = request.header("x-datahub-request-action");
    Matcher shard = SHARD.matcher(request.head());
    if (action.equals("pub")) {
      return put(request, shard.find());
    }
    ShardLog log = logs.get(shard.find() ? Integer.parseInt(shard.group(1)) : -1);
    if (action.equals("sub")) {
      return get(request, log);
    }
    calls.pause();
    return json(cursor(JSON.readTree(body(request)), log));
  }

  private JsonNode topic() {
    SeaTunnelRowType type = rows.shape().rowType();
    ObjectNode schema = JSON.createObjectNode();
    ArrayNode fields = schema.putArray("fields");
    for (int i = 0; i < type.getTotalFields(); i++) {
      SeaTunnelDataType<?> field = type.getFieldType(i);
      String name = SdkRecords.isNested(field) ? "STRING" : field.getSqlType().name();
      fields
          .addObject()
          .put("name", type.getFieldName(i))
          .put("type", name.equals("INT") ? "INTEGER" : name);
    }
    return JSON.createObjectNode()
        .put("ShardCount", SHARDS)
        .put("Lifecycle", 3)
        .put("RecordType", "TUPLE")
        .put("RecordSchema", schema.toString());
  }

  /** Each of the sixteen has the keys that begin with its hex digit. */
  private static JsonNode shards() {
    ObjectNode reply = JSON.createObjectNode();
    ArrayNode shards = reply.putArray("Shards");
    for (int i = 0; i < SHARDS; i++) {
      shards
          .addObject()
          .put("ShardId", String.valueOf(i))
          .put("State", "ACTIVE")
          .put("BeginHashKey", Integer.toHexString(i) + "0".repeat(31))
          .put(
              "EndHashKey",
              i + 1 < SHARDS ? Integer.toHexString(i + 1) + "0".repeat(31) : "F".repeat(32));
    }
    return reply;
  }

  private static JsonNode cursor(JsonNode request, ShardLog log) {
    boolean latest = request.path("Type").asText().equals("LATEST");
    long sequence = latest ? Math.max(0, log.size() - 1) : request.path("Sequence").asLong();
    return JSON.createObjectNode()
        .put("Cursor", ShardLog.cursor(sequence))
        .put("Sequence", sequence);
  }

  private ByteBuffer[] put(HttpListener.Request request, boolean toShard) throws IOException {
    long due = calls.begin();
    byte[] frame = checked(body(request));
    if (!calls.allowance().admits()) {
      calls.end(due);
      return error(429, "LimitExceeded");
    }
    calls
        .allowance()
        .pay(
            RecordBytes.audit(
                frame,
                FRAME_HEADER,
                frame.length - FRAME_HEADER,
                rows.keys(),
                (number, checksum) -> keep(number, checksum, due)));
    ByteBuffer[] reply =
        toShard ? HttpListener.reply(200, REQUEST_ID) : protobuf(new byte[FRAME_HEADER]);
    calls.end(due);
    return reply;
  }

  private void keep(long number, long checksum, long at) {
    store.put(number, checksum);
    if (trickle != null) {
      trickle.mirrored(number, at);
    }
  }

  private static ByteBuffer[] error(int status, String code) {
    return HttpListener.reply(
        status,
        REQUEST_ID + "Content-Type: application/json\r\n",
        HttpListener.bytes("{\"ErrorCode\":\"" + code + "\",\"ErrorMessage\":\"\"}"));
  }

  private ByteBuffer[] get(HttpListener.Request request, ShardLog log) throws IOException {
    byte[] frame = checked(body(request));
    GetRecordsRequest read =
        GetRecordsRequest.parseFrom(Arrays.copyOfRange(frame, FRAME_HEADER, frame.length));
    // The only way to end an endless job from here.
    if (trickle != null && trickle.isOver()) {
      return error(404, "NoSuchTopic");
    }
    int written = trickle == null ? log.size() : trickle.written(logs.indexOf(log));
    // A look at the last record is planning, like asking for a cursor.
    if (read.getLimit() == 1 && Integer.parseInt(read.getCursor()) == log.size() - 1) {
      calls.pause();
      return protobuf(log.page(FRAME_HEADER, read.getCursor(), 1, written));
    }
    long due = calls.begin();
    ByteBuffer[] reply =
        protobuf(log.page(FRAME_HEADER, read.getCursor(), read.getLimit(), written));
    calls.end(due);
    return reply;
  }

  private static byte[] body(HttpListener.Request request) throws IOException {
    ByteBuffer body = request.body();
    if (request.header("Content-Encoding").isEmpty()) {
      return Arrays.copyOfRange(
          body.array(), body.arrayOffset(), body.arrayOffset() + body.limit());
    }
    byte[] raw = new byte[Integer.parseInt(request.header(RAW_SIZE))];
    if (raw.length > MAX_REQUEST_BYTES) {
      throw new IOException("A request holds at most 4 MB");
    }
    LZ4.safeDecompressor().decompress(body.array(), body.arrayOffset(), body.limit(), raw, 0);
    return raw;
  }

  private static int crc(byte[] frame) {
    return (int) (RecordBytes.checksum(frame, FRAME_HEADER, frame.length - FRAME_HEADER) - 1);
  }

  private static byte[] checked(byte[] frame) throws IOException {
    int claimed = ByteBuffer.wrap(frame).getInt(4);
    if (claimed != 0 && claimed != crc(frame)) {
      throw new IOException("The frame's checksum is wrong");
    }
    return frame;
  }

  private static ByteBuffer[] protobuf(byte[] frame) {
    ByteBuffer.wrap(frame).putInt(MAGIC).putInt(crc(frame)).putInt(frame.length - FRAME_HEADER);
    LZ4Compressor compressor = LZ4.fastCompressor();
    byte[] block = new byte[compressor.maxCompressedLength(frame.length)];
    return HttpListener.reply(
        200,
        REQUEST_ID
            + "Content-Type: application/x-protobuf\r\nContent-Encoding: lz4\r\n"
            + RAW_SIZE
            + ": "
            + frame.length
            + "\r\n",
        ByteBuffer.wrap(block, 0, compressor.compress(frame, block)));
  }

  private static ByteBuffer[] json(JsonNode body) {
    return HttpListener.reply(
        200,
        REQUEST_ID + "Content-Type: application/json\r\n",
        HttpListener.bytes(body.toString()));
  }

  @Override
  public String endTrial() {
    return trickle == null ? "" : trickle.endTrial();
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
