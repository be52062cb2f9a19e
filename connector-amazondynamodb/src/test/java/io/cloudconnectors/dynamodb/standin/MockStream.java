package io.cloudconnectors.dynamodb.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.Setter;

/** One table's stream: its shards, their records, and the three calls that read them. */
public final class MockStream {
  private static final int HASH_RANGE = 1 << 16;
  private static final int MAX_PAGE_RECORDS = 1000;
  private static final int MAX_PAGE_BYTES = 1 << 20;
  private static final int MAX_PAGE_SHARDS = 100;
  private static final int LISTINGS_PER_SECOND = 10;
  private static final Duration ITERATOR_LIFE = Duration.ofMinutes(15);

  @Getter private final String arn;
  @Getter private final String viewType;
  private final Map<String, Shard> shards = new TreeMap<>();
  private final Deque<Long> listedAt = new ArrayDeque<>();
  private long sequence;
  private long opened;
  private long iteratorsValidFrom = System.nanoTime();
  private boolean disabled;
  private Clock clock;
  private int emptyPages;

  /** Whether deletes are those of a TTL. */
  @Setter private volatile boolean expiring;

  /** Takes the keys whose hashes are from {@code low} up to {@code high}. */
  @RequiredArgsConstructor
  private static final class Shard {
    final String id;
    final String parent;
    final int low;
    final int high;
    final List<ObjectNode> records = new ArrayList<>();
    int trimmed;
    boolean closed;
  }

  MockStream(String tableArn, String viewType, Clock clock) {
    this.arn = tableArn + "/stream/" + clock.instant();
    this.viewType = viewType;
    this.clock = clock;
    open(null, 0, HASH_RANGE / 2);
    open(null, HASH_RANGE / 2, HASH_RANGE);
  }

  private long nowMillis() {
    return clock.millis();
  }

  private void open(String parent, int low, int high) {
    String id = "shardId-%020d-%08x".formatted(nowMillis(), opened++);
    shards.put(id, new Shard(id, parent, low, high));
  }

  private List<Shard> openShards() {
    return shards.values().stream().filter(shard -> !shard.closed).toList();
  }

  /** Later records and shards bear a time that is this long ago. */
  public synchronized void backdate(Duration by) {
    clock = Clock.offset(Clock.systemUTC(), by.negated());
  }

  /** Closes one shard, and opens one child or two. */
  synchronized void reshard(Random random) {
    List<Shard> open = openShards();
    Shard parent = open.get(random.nextInt(open.size()));
    int middle = (parent.low + parent.high) / 2;
    if (random.nextInt(3) == 0 || middle == parent.low) {
      rollOver(parent);
    } else {
      parent.closed = true;
      open(parent.id, parent.low, middle);
      open(parent.id, middle, parent.high);
    }
  }

  /** Gives every open shard a successor, as the service does every few hours. */
  public synchronized void rollOver() {
    openShards().forEach(this::rollOver);
  }

  private void rollOver(Shard parent) {
    parent.closed = true;
    open(parent.id, parent.low, parent.high);
  }

  /** The shards' ids, the oldest first. */
  public synchronized List<String> shardIds() {
    return List.copyOf(shards.keySet());
  }

  /** Drops every record, and every closed shard. */
  public synchronized void trim() {
    shards.values().removeIf(shard -> shard.closed);
    shards.values().forEach(shard -> shard.trimmed = shard.records.size());
  }

  public synchronized void expireIterators() {
    iteratorsValidFrom = System.nanoTime();
  }

  /** A new iterator gives so many empty pages before its first record. */
  public synchronized void leadWithEmptyPages(int count) {
    emptyPages = count;
  }

  public synchronized void disable() {
    disabled = true;
    shards.values().forEach(shard -> shard.closed = true);
  }

  synchronized boolean isEnabled() {
    return !disabled;
  }

  /** An image is null where the item did not exist. */
  synchronized void record(JsonNode partitionKey, JsonNode keys, JsonNode before, JsonNode after) {
    int hash = Math.floorMod(partitionKey.toString().hashCode() * 40_503, HASH_RANGE);
    ObjectNode record = Reply.JSON.createObjectNode().put("awsRegion", "us-east-1");
    ObjectNode change = record.putObject("dynamodb");
    change.put("ApproximateCreationDateTime", (double) (nowMillis() / 1000)).set("Keys", keys);
    if (after != null && viewType.startsWith("NEW")) {
      change.set("NewImage", after);
    }
    if (before != null && viewType.contains("OLD")) {
      change.set("OldImage", before);
    }
    change.put("SizeBytes", change.toString().length());
    change
        .put("SequenceNumber", "%021d".formatted(sequence += 100))
        .put("StreamViewType", viewType);
    if (expiring && after == null) {
      record
          .putObject("userIdentity")
          .put("PrincipalId", "dynamodb.amazonaws.com")
          .put("Type", "Service");
    }
    record.put("eventName", before == null ? "INSERT" : after == null ? "REMOVE" : "MODIFY");
    openShards().stream()
        .filter(shard -> shard.low <= hash && hash < shard.high)
        .forEach(shard -> shard.records.add(record));
  }

  synchronized Reply describe(JsonNode request) {
    long now = System.nanoTime();
    listedAt.removeIf(time -> now - time > TimeUnit.SECONDS.toNanos(1));
    if (listedAt.size() >= LISTINGS_PER_SECOND) {
      return Reply.error(400, "ThrottlingException", "Rate exceeded");
    }
    listedAt.add(now);
    ObjectNode reply = Reply.JSON.createObjectNode();
    ObjectNode stream = reply.putObject("StreamDescription");
    ArrayNode page = stream.putArray("Shards");
    for (Shard shard : shards.values()) {
      if (shard.id.compareTo(request.path("ExclusiveStartShardId").asText()) <= 0) {
        continue;
      }
      if (page.size() == MAX_PAGE_SHARDS) {
        stream.set("LastEvaluatedShardId", page.get(page.size() - 1).get("ShardId"));
        break;
      }
      ObjectNode entry = page.addObject();
      if (shard.parent != null) {
        entry.put("ParentShardId", shard.parent);
      }
      ObjectNode range = entry.putObject("SequenceNumberRange");
      range.put("StartingSequenceNumber", "%021d".formatted(0));
      if (shard.closed) {
        range.put("EndingSequenceNumber", "%021d".formatted(sequence));
      }
      entry.put("ShardId", shard.id);
    }
    stream.put("StreamArn", arn).put("StreamStatus", disabled ? "DISABLED" : "ENABLED");
    return new Reply(200, reply);
  }

  synchronized Reply iterator(JsonNode request) {
    Shard shard = shards.get(request.get("ShardId").asText());
    if (shard == null) {
      return Reply.error(400, "ResourceNotFoundException", "Shard does not exist");
    }
    int index = shard.trimmed;
    String type = request.get("ShardIteratorType").asText();
    if (type.equals("AFTER_SEQUENCE_NUMBER")) {
      index =
          shard.records.stream()
              .map(record -> record.at("/dynamodb/SequenceNumber"))
              .toList()
              .indexOf(request.get("SequenceNumber"));
      if (index < 0) {
        return Reply.invalid("Invalid SequenceNumber for the shard");
      }
      if (index++ < shard.trimmed) {
        return trimmed();
      }
    } else if (type.equals("LATEST")) {
      index = shard.records.size();
    } else if (!type.equals("TRIM_HORIZON")) {
      return Reply.invalid("This stand-in has no iterator of type " + type);
    }
    return new Reply(
        200, Reply.JSON.createObjectNode().put("ShardIterator", token(shard, index, emptyPages)));
  }

  private String token(Shard shard, int index, int empty) {
    return "%s|%s|%d|%d|%d".formatted(arn, shard.id, index, empty, System.nanoTime());
  }

  synchronized Reply records(JsonNode request) {
    String[] token = request.get("ShardIterator").asText().split("\\|", -1);
    Shard shard = shards.get(token[1]);
    int index = Integer.parseInt(token[2]);
    int empty = Integer.parseInt(token[3]);
    long issued = Long.parseLong(token[4]);
    if (issued - iteratorsValidFrom < 0 || System.nanoTime() - issued > ITERATOR_LIFE.toNanos()) {
      return Reply.error(400, "ExpiredIteratorException", "Iterator expired");
    }
    if (shard == null || index < shard.trimmed) {
      return trimmed();
    }
    ObjectNode reply = Reply.JSON.createObjectNode();
    ArrayNode page = reply.arrayNode();
    int bytes = 0;
    while (empty == 0 && index < shard.records.size() && page.size() < MAX_PAGE_RECORDS) {
      bytes += shard.records.get(index).at("/dynamodb/SizeBytes").asInt();
      if (bytes > MAX_PAGE_BYTES && !page.isEmpty()) {
        break;
      }
      page.add(shard.records.get(index++));
    }
    if (!shard.closed || index < shard.records.size()) {
      reply.put("NextShardIterator", token(shard, index, Math.max(0, empty - 1)));
    }
    return new Reply(200, reply.set("Records", page));
  }

  private static Reply trimmed() {
    return Reply.error(
        400, "TrimmedDataAccessException", "The data you are trying to access has been trimmed");
  }
}
