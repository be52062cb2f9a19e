package io.cloudconnectors.datahub.standin;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.GetRecordsResponse;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.RecordEntry;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One shard's log. Guarded by its topic. */
final class MockShard {
  private static final int MAX_RECORDS_PER_READ = 1000;
  private static final int MAX_BYTES_PER_READ = 4 << 20;
  private static final int MAX_BYTES_PER_SECOND = 5 << 20;
  private static final int MAX_WRITES_PER_SECOND = 2000;

  final String id;
  final BigInteger begin;
  final BigInteger end;
  private final List<String> parents;
  private final List<RecordEntry> records = new ArrayList<>();

  /** The records after the first of each batch, by the sequence number that they share with it. */
  private final Map<Long, List<RecordEntry>> batches = new HashMap<>();

  /** Whether a page may end inside a batch. The service's way is not documented. */
  boolean cutsBatches;

  /** Reads find no record from this sequence number on, although there are some. */
  long withheldFrom = Long.MAX_VALUE;

  /** Whether a cursor whose record has expired goes on at the oldest, and not with an error. */
  boolean skipsExpired;

  private long readyAt;
  private long closedAt;
  private long oldest;
  private long trimmedUntil = -1;
  private long cursorGeneration;
  private long second;
  private long bytesThisSecond;
  private int writesThisSecond;

  MockShard(String id, BigInteger begin, BigInteger end, List<String> parents) {
    this.id = id;
    this.begin = begin;
    this.end = end;
    this.parents = parents;
  }

  String state() {
    if (closedAt > 0) {
      return "CLOSED";
    }
    return outOfService() ? "OPENING" : "ACTIVE";
  }

  private boolean outOfService() {
    return System.currentTimeMillis() < readyAt;
  }

  boolean active() {
    return state().equals("ACTIVE");
  }

  void keepOpening(long millis) {
    readyAt = System.currentTimeMillis() + millis;
  }

  void close() {
    closedAt = System.currentTimeMillis();
  }

  ObjectNode range() {
    return Wire.JSON
        .createObjectNode()
        .put("ShardId", id)
        .put("BeginHashKey", hex(begin))
        .put("EndHashKey", hex(end));
  }

  ObjectNode describe() {
    ObjectNode shard = range().put("State", state());
    parents.forEach(shard.putArray("ParentShardIds")::add);
    return closedAt > 0 ? shard.put("ClosedTime", closedAt / 1000) : shard;
  }

  private static String hex(BigInteger key) {
    return String.format(Locale.ROOT, "%032X", key);
  }

  /** Counts a write against the shard's rates. */
  void admit(int bytes) {
    long now = System.nanoTime() / 1_000_000_000;
    if (now != second) {
      second = now;
      bytesThisSecond = 0;
      writesThisSecond = 0;
    }
    if (bytesThisSecond + bytes > MAX_BYTES_PER_SECOND
        || writesThisSecond == MAX_WRITES_PER_SECOND) {
      throw Refusal.throttled();
    }
    bytesThisSecond += bytes;
    writesThisSecond++;
  }

  void append(RecordEntry record) {
    records.add(
        RecordEntry.newBuilder()
            .setSequence(next())
            .setSystemTime(Math.max(System.currentTimeMillis(), latestTime()))
            .setAttributes(record.getAttributes())
            .setData(record.getData())
            .build());
  }

  /** Makes one batch of the last records, as if a writer had sent them in the batch protocol. */
  void joinLast(int count) {
    List<RecordEntry> later = records.subList(records.size() - count + 1, records.size());
    long sequence = next() - count;
    batches.put(
        sequence,
        later.stream().map(record -> record.toBuilder().setSequence(sequence).build()).toList());
    later.clear();
  }

  /** Lets the oldest records expire. */
  void trim(int count) {
    List<RecordEntry> expired = records.subList(0, Math.min(count, records.size()));
    for (RecordEntry record : expired) {
      trimmedUntil = record.getSystemTime();
      oldest++;
    }
    expired.clear();
  }

  void expireCursors() {
    cursorGeneration++;
  }

  private long next() {
    return oldest + records.size();
  }

  private long latestTime() {
    return records.isEmpty() ? -1 : records.get(records.size() - 1).getSystemTime();
  }

  ObjectNode seek(JsonNode request) {
    if (outOfService()) {
      throw Refusal.notActive();
    }
    long sequence =
        switch (request.path("Type").asText()) {
          case "OLDEST" -> oldest;
          case "LATEST" -> Math.max(oldest, next() - 1);
          case "SEQUENCE" -> request.required("Sequence").asLong();
          case "SYSTEM_TIME" -> firstAt(request.required("SystemTime").asLong());
          default -> throw Refusal.invalid("Unknown type of cursor.");
        };
    checkRetained(sequence);
    long time = sequence == next() ? 0 : records.get((int) (sequence - oldest)).getSystemTime();
    return Wire.JSON
        .createObjectNode()
        .put("Cursor", cursor(sequence, 0))
        .put("RecordTime", time)
        .put("Sequence", sequence);
  }

  private long firstAt(long time) {
    return records.stream()
        .filter(record -> time > trimmedUntil && record.getSystemTime() >= time)
        .map(RecordEntry::getSequence)
        .findFirst()
        .orElse(-1L);
  }

  private void checkRetained(long sequence) {
    if (sequence < oldest || sequence > next()) {
      throw new Refusal("SeekOutOfRange", "The shard holds no such position.");
    }
  }

  private String cursor(long sequence, int index) {
    return "2" + padded(cursorGeneration).substring(1) + padded(sequence << 16 | index);
  }

  private static String padded(long number) {
    String digits = Long.toHexString(number);
    return "0".repeat(16 - digits.length()) + digits;
  }

  GetRecordsResponse read(String cursor, int limit) {
    if (limit < 1 || limit > MAX_RECORDS_PER_READ) {
      throw Refusal.invalid("The limit is out of range.");
    }
    if (!cursor.matches("[0-9a-f]{32}") || !cursor.startsWith(cursor(0, 0).substring(0, 16))) {
      throw new Refusal("InvalidCursor", "This cursor is not valid.");
    }
    long place = Long.parseLong(cursor.substring(16), 16);
    long start = skipsExpired ? Math.max(oldest, place >> 16) : place >> 16;
    int index = (int) (place & 0xFFFF);
    checkRetained(start);
    if (start == next() ? !active() : closedAt > 0 && outOfService()) {
      throw Refusal.notActive();
    }
    GetRecordsResponse.Builder page = GetRecordsResponse.newBuilder();
    long at = start;
    int bytes = 0;
    while (at < Math.min(next(), withheldFrom)
        && bytes < MAX_BYTES_PER_READ
        && (cutsBatches ? page.getRecordsCount() : at - start) < limit) {
      List<RecordEntry> later = batches.getOrDefault(at, List.of());
      RecordEntry record = index == 0 ? records.get((int) (at - oldest)) : later.get(index - 1);
      String own = cursor(at, index);
      index = index == later.size() ? 0 : index + 1;
      at += index == 0 ? 1 : 0;
      page.addRecords(record.toBuilder().setCursor(own).setNextCursor(cursor(at, index)));
      bytes += record.getSerializedSize();
    }
    return page.setNextCursor(cursor(at, index))
        .setRecordCount(page.getRecordsCount())
        .setStartSequence(start)
        .setLatestSequence(next() - 1)
        .setLatestTime(latestTime())
        .build();
  }
}
