package io.cloudconnectors.bench.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.testkit.Rows;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/**
 * A stream of one INSERT for each row, encoded once. The rows are dealt to the shards in turn. Once
 * it is being read it calls itself disabled, which ends a job that has read it all.
 */
final class StreamLog {
  static final String ARN = "arn:aws:dynamodb:us-east-1:0:table/bench/stream/1";
  static final int SHARDS = 16;

  private static final int PAGE_RECORDS = 1000;
  private static final int PAGE_BYTES = 1 << 20;

  private final long openedMillis = System.currentTimeMillis();
  private final ByteBuffer[] records = new ByteBuffer[SHARDS];
  private final int[][] offsets = new int[SHARDS][];
  private final long count;
  private final long spreadNanos;
  private final AtomicLong readSince = new AtomicLong();

  /** The rows are written evenly over the given time, from the first read on. */
  StreamLog(Rows rows, Duration spread) {
    count = rows.count();
    spreadNanos = spread.toNanos();
    IntStream.range(0, SHARDS).parallel().forEach(shard -> encode(rows, shard));
  }

  private void encode(Rows rows, int shard) {
    SeaTunnelRowType type = rows.shape().rowType();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    offsets[shard] = new int[Math.toIntExact((count - shard + SHARDS - 1) / SHARDS) + 1];
    for (long row = shard; row < count; row += SHARDS) {
      ItemJson item = new ItemJson(type, rows.row(row));
      String image = new String(item.bytes(), UTF_8);
      bytes.writeBytes(
          String.format(
                  Locale.ROOT,
                  """
                  {"awsRegion":"us-east-1","dynamodb":{"ApproximateCreationDateTime":%d,"Keys":{"id":{"S":"%s"}},\
                  "NewImage":%s,"SequenceNumber":"%021d","SizeBytes":%d,"StreamViewType":"NEW_AND_OLD_IMAGES"},\
                  "eventID":"%032x","eventName":"INSERT","eventSource":"aws:dynamodb","eventVersion":"1.1"},\
                  """,
                  openedMillis / 1000,
                  Rows.id(row),
                  image,
                  row,
                  item.size(),
                  row)
              .getBytes(UTF_8));
      offsets[shard][(int) (row / SHARDS) + 1] = bytes.size();
    }
    records[shard] = ByteBuffer.allocateDirect(bytes.size()).put(bytes.toByteArray());
  }

  /** Begins a trial. */
  void rewind() {
    readSince.set(0);
  }

  /** By {@link System#nanoTime}. */
  long writtenAt(long row) {
    return readSince.get() + spreadNanos / count * (row + 1);
  }

  ByteBuffer describe() {
    String shards =
        IntStream.range(0, SHARDS)
            .mapToObj(shard ->
                String.format(
                    Locale.ROOT, "{\"ShardId\":\"shardId-%020d-%08d\"}", openedMillis, shard))
            .collect(Collectors.joining(","));
    String status = readSince.get() == 0 ? "ENABLED" : "DISABLED";
    return HttpListener.bytes(
        "{\"StreamDescription\":{\"Shards\":["
            + shards
            + "],\"StreamStatus\":\""
            + status
            + "\"}}");
  }

  /** An iterator is the number of the shard's next row. */
  ByteBuffer iterator(JsonNode request) {
    long next =
        request.has("SequenceNumber")
            ? request.get("SequenceNumber").asLong() + SHARDS
            : Long.parseLong(request.get("ShardId").asText().replaceFirst(".*-", ""));
    return HttpListener.bytes("{\"ShardIterator\":\"" + next + "\"}");
  }

  ByteBuffer[] records(JsonNode request) {
    long now = System.nanoTime();
    readSince.compareAndSet(0, now);
    long next = request.get("ShardIterator").asLong();
    int shard = (int) (next % SHARDS);
    int[] at = offsets[shard];
    int from = (int) (next / SHARDS);
    int to = from;
    while (next < count
        && to - from < PAGE_RECORDS
        && at[to] - at[from] < PAGE_BYTES
        && (spreadNanos == 0 || writtenAt(next) <= now)) {
      next += SHARDS;
      to++;
    }
    return new ByteBuffer[] {
      HttpListener.bytes(
          (next < count ? "{\"NextShardIterator\":\"" + next + "\"," : "{") + "\"Records\":["),
      records[shard].slice(at[from], Math.max(0, at[to] - at[from] - 1)),
      HttpListener.bytes("]}")
    };
  }
}
