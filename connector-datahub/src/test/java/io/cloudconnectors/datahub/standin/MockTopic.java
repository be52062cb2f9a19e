package io.cloudconnectors.datahub.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.GetRecordsResponse;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.RecordEntry;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;

/** A topic of the mock. Its public methods do what only time or the service itself would. */
public final class MockTopic {
  private static final int MAX_ACTIVE_SHARDS = 256;
  private static final BigInteger LAST_KEY = BigInteger.TWO.pow(128).subtract(BigInteger.ONE);

  final Map<String, MockSubscription> subscriptions = new ConcurrentHashMap<>();
  private final List<MockField> fields = new ArrayList<>();
  private final List<MockShard> shards = new ArrayList<>();
  private final String expandMode;
  private final int lifecycle;
  private final long createdAt = System.currentTimeMillis() / 1000;
  private long openingMillis;
  private int turn;
  private boolean schemaRegistry;

  /** A topic with no fields is a BLOB topic. */
  MockTopic(List<MockField> fields, int shardCount, int lifecycle, String expandMode) {
    if (shardCount < 1 || shardCount > MAX_ACTIVE_SHARDS || lifecycle < 1 || lifecycle > 7) {
      throw Refusal.invalid("The shard count or the life cycle is out of range.");
    }
    fields.forEach(this::add);
    this.expandMode = expandMode;
    this.lifecycle = lifecycle;
    BigInteger count = BigInteger.valueOf(shardCount);
    for (int i = 0; i < shardCount; i++) {
      open(
          LAST_KEY.multiply(BigInteger.valueOf(i)).divide(count),
          LAST_KEY.multiply(BigInteger.valueOf(i + 1)).divide(count),
          List.of());
    }
  }

  static String checkedName(String name) {
    if (!name.matches("[A-Za-z]\\w{0,127}")) {
      throw Refusal.invalid("The name " + name + " is not valid.");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  public synchronized List<MockField> fields() {
    return List.copyOf(fields);
  }

  /** Makes the shards of every later split or merge stay OPENING for this long. */
  public synchronized void openShardsSlowly(long millis) {
    openingMillis = millis;
  }

  /** Takes a shard out of service for a while, as moving it to another server does. */
  public synchronized void reload(String shard, long millis) {
    shard(shard).keepOpening(millis);
  }

  /** Lets the oldest records of a shard expire. */
  public synchronized void trim(String shard, int records) {
    shard(shard).trim(records);
  }

  /**
   * Makes one batch of a shard's last records, at whose end alone a page may end unless it cuts
   * batches.
   */
  public synchronized void joinLast(String shard, int records, boolean cutsBatches) {
    shard(shard).joinLast(records);
    shard(shard).cutsBatches = cutsBatches;
  }

  /** Makes a shard's reads come back empty from this sequence number on. */
  public synchronized void withhold(String shard, long from) {
    shard(shard).withheldFrom = from;
  }

  /** Sets whether a shard passes over expired records without a word. */
  public synchronized void skipExpired(String shard, boolean skips) {
    shard(shard).skipsExpired = skips;
  }

  public synchronized void enableSchemaRegistry() {
    schemaRegistry = true;
  }

  /** Makes every cursor handed out so far invalid. */
  public synchronized void expireCursors() {
    shards.forEach(MockShard::expireCursors);
  }

  private void add(MockField field) {
    if (fields.stream().anyMatch(other -> other.name().equals(field.name()))) {
      throw Refusal.invalid("Field " + field.name() + " is there twice.");
    }
    fields.add(field);
  }

  synchronized void append(MockField field) {
    if (fields.isEmpty()) {
      throw Refusal.invalid("A BLOB topic has no fields.");
    }
    add(field);
  }

  synchronized ObjectNode describe() {
    ObjectNode topic =
        Wire.JSON
            .createObjectNode()
            .put("Comment", "")
            .put("CreateTime", createdAt)
            .put("LastModifyTime", createdAt)
            .put("Lifecycle", lifecycle)
            .put("RecordType", fields.isEmpty() ? "BLOB" : "TUPLE")
            .put("ShardCount", active().size())
            .put("ExpandMode", expandMode)
            .put("EnableSchemaRegistry", schemaRegistry);
    ObjectNode schema = Wire.JSON.createObjectNode();
    ArrayNode declared = schema.putArray("fields");
    for (MockField field : fields) {
      ObjectNode node = declared.addObject().put("name", field.name()).put("type", field.type());
      if (field.notNull()) {
        node.put("notnull", true);
      }
    }
    return fields.isEmpty() ? topic : topic.put("RecordSchema", schema.toString());
  }

  synchronized ObjectNode listShards() {
    ObjectNode reply =
        Wire.JSON.createObjectNode().put("Protocol", "http1.1").put("Interval", 300_000);
    reply.putArray("Shards").addAll(shards.stream().map(MockShard::describe).toList());
    return reply;
  }

  synchronized ObjectNode split(String id, String splitKey) {
    MockShard parent = divisible(id);
    BigInteger key = new BigInteger(splitKey, 16);
    if (key.compareTo(parent.begin) <= 0 || key.compareTo(parent.end) >= 0) {
      throw Refusal.invalid("The key lies outside the shard's range.");
    }
    if (active().size() == MAX_ACTIVE_SHARDS) {
      throw new Refusal("LimitExceeded", "Too many shards.");
    }
    parent.close();
    ObjectNode reply = Wire.JSON.createObjectNode();
    reply
        .putArray("NewShards")
        .add(open(parent.begin, key, List.of(id)).range())
        .add(open(key, parent.end, List.of(id)).range());
    return reply;
  }

  synchronized ObjectNode merge(String id, String adjacentId) {
    MockShard one = divisible(id);
    MockShard other = divisible(adjacentId);
    if (!one.end.equals(other.begin) && !other.end.equals(one.begin)) {
      throw Refusal.invalid("These shards are no neighbours.");
    }
    one.close();
    other.close();
    return open(one.begin.min(other.begin), one.end.max(other.end), List.of(id, adjacentId))
        .range();
  }

  synchronized void extend(int shardCount) {
    if (!expandMode.equals("extend") || shardCount > MAX_ACTIVE_SHARDS) {
      throw new Refusal("OperationDenied", "This topic cannot be extended so.");
    }
    while (shards.size() < shardCount) {
      open(BigInteger.ZERO, LAST_KEY, List.of());
    }
  }

  private MockShard divisible(String id) {
    if (expandMode.equals("extend")) {
      throw new Refusal("OperationDenied", "This topic can only be extended.");
    }
    return writable(id);
  }

  private MockShard open(BigInteger begin, BigInteger end, List<String> parents) {
    MockShard shard = new MockShard(String.valueOf(shards.size()), begin, end, parents);
    shard.keepOpening(openingMillis);
    shards.add(shard);
    return shard;
  }

  private List<MockShard> active() {
    return shards.stream().filter(MockShard::active).toList();
  }

  synchronized MockShard shard(String id) {
    return shards.stream()
        .filter(shard -> shard.id.equals(id))
        .findFirst()
        .orElseThrow(() -> new Refusal("NoSuchShard", "There is no shard " + id + "."));
  }

  private MockShard writable(String id) {
    MockShard shard = shard(id);
    if (!shard.active()) {
      throw Refusal.notActive();
    }
    return shard;
  }

  /** Stores all the records or none. The bytes count against the shard's rate. */
  synchronized void put(String id, List<RecordEntry> records, int bytes) {
    MockShard shard = writable(id);
    records.forEach(this::check);
    shard.admit(bytes);
    records.forEach(shard::append);
  }

  /** Stores a record on the shard that it names, or that its key maps to, or on any. */
  synchronized void route(RecordEntry record) {
    check(record);
    writable(record.hasShardId() ? record.getShardId() : shardOf(record)).append(record);
  }

  private String shardOf(RecordEntry record) {
    List<MockShard> active = active();
    if (active.isEmpty()) {
      throw Refusal.notActive();
    }
    if (!record.hasPartitionKey() && !record.hasHashKey()) {
      return active.get(turn++ % active.size()).id;
    }
    if (expandMode.equals("extend")) {
      throw Refusal.invalid("This topic does not route by key.");
    }
    BigInteger key =
        record.hasHashKey()
            ? new BigInteger(record.getHashKey(), 16)
            : new BigInteger(1, DigestUtils.md5(record.getPartitionKey().getBytes(UTF_8)));
    return active.stream()
        .filter(shard -> shard.begin.compareTo(key) <= 0 && key.compareTo(shard.end) < 0)
        .findFirst()
        .orElseThrow(Refusal::notActive)
        .id;
  }

  private void check(RecordEntry record) {
    if (record.getData().getDataCount() != Math.max(1, fields.size())) {
      throw Refusal.malformed("Record field size not match");
    }
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).check(record.getData().getData(i));
    }
  }

  synchronized ObjectNode seek(String id, JsonNode request) {
    return shard(id).seek(request);
  }

  synchronized GetRecordsResponse read(String id, String cursor, int limit) {
    return shard(id).read(cursor, limit);
  }
}
