package io.cloudconnectors.bench.dynamodb;

import com.fasterxml.jackson.databind.JsonNode;
import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.testkit.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A table's items, encoded once and end to end, so that a page of a Scan is a slice of them. */
final class Pages {
  /** Of an eventually consistent read. */
  static final int BYTES_PER_UNIT = 8192;

  private static final int PAGE_BYTES = 1024 * 1024;

  /** One buffer cannot hold a large table. No page spans two. */
  private final List<ByteBuffer> blocks = new ArrayList<>();

  private final int itemsPerBlock;

  /** Where each item ends in its block. */
  private final int[] ends;

  private final long tableBytes;

  Pages(Rows rows) {
    SeaTunnelRowType type = rows.shape().rowType();
    int count = Math.toIntExact(rows.keys());
    // Items differ only in the length of their numbers.
    int room = new ItemJson(type, rows.row(0)).bytes().length * 21 / 20 + 8;
    itemsPerBlock = (1 << 30) / room;
    ends = new int[count];
    long size = 0;
    for (int i = 0; i < count; i++) {
      ItemJson item = new ItemJson(type, rows.newest(i));
      if (i % itemsPerBlock == 0) {
        blocks.add(ByteBuffer.allocateDirect(room * Math.min(itemsPerBlock, count - i)));
      }
      ends[i] = blocks.get(i / itemsPerBlock).put(item.bytes()).put((byte) ',').position();
      size += item.size();
    }
    tableBytes = size;
  }

  long tableBytes() {
    return tableBytes;
  }

  /** The body of the reply to a Scan. A segment is a range of keys. */
  ByteBuffer[] scan(JsonNode request) {
    long count = ends.length;
    int segment = request.path("Segment").asInt(0);
    int segments = request.path("TotalSegments").asInt(1);
    String after = request.at("/ExclusiveStartKey/id/S").asText();
    int from =
        after.isEmpty()
            ? (int) (count * segment / segments)
            : Integer.parseInt(after.substring(1)) + 1;
    int end = (int) (count * (segment + 1) / segments);
    long limit =
        Math.min(request.path("Limit").asLong(Long.MAX_VALUE), PAGE_BYTES * count / tableBytes);
    int to = (int) Math.min(end, from + Math.min(limit, itemsPerBlock - from % itemsPerBlock));

    int found = to - from;
    double units = Math.ceil(2.0 * found * tableBytes / count / BYTES_PER_UNIT) / 2;
    String lastKey =
        to == end ? "" : ",\"LastEvaluatedKey\":{\"id\":{\"S\":\"" + Rows.id(to - 1L) + "\"}}";
    return new ByteBuffer[] {
      HttpListener.bytes(
          "{\"ConsumedCapacity\":{\"CapacityUnits\":"
              + units
              + "},\"Count\":"
              + found
              + ",\"Items\":["),
      request.path("ProjectionExpression").asText().equals("#0") ? keys(from, to) : items(from, to),
      HttpListener.bytes("]" + lastKey + ",\"ScannedCount\":" + found + "}")
    };
  }

  /** The body of the reply to a BatchGetItem, whose items are in another order than its keys. */
  ByteBuffer lookUp(JsonNode keys) {
    List<ByteBuffer> items =
        keys.valueStream()
            .map(key -> Integer.parseInt(key.at("/id/S").asText().substring(1)))
            .map(number -> items(number, number + 1))
            .toList();
    ByteBuffer body =
        ByteBuffer.allocate(100 + items.stream().mapToInt(item -> item.remaining() + 1).sum());
    body.put(
        HttpListener.bytes(
            "{\"UnprocessedKeys\":{},\"Responses\":{\"" + DynamoDbServer.FILLED + "\":["));
    items.reversed().forEach(item -> body.put(item).put((byte) ','));
    return body.position(body.position() - 1).put(HttpListener.bytes("]}}")).flip();
  }

  private static ByteBuffer keys(int from, int to) {
    return HttpListener.bytes(
        IntStream.range(from, to)
            .mapToObj(number -> "{\"id\":{\"S\":\"" + Rows.id(number) + "\"}}")
            .collect(Collectors.joining(",")));
  }

  private ByteBuffer items(int from, int to) {
    if (from == to) {
      return ByteBuffer.allocate(0);
    }
    int start = from % itemsPerBlock == 0 ? 0 : ends[from - 1];
    return blocks.get(from / itemsPerBlock).slice(start, ends[to - 1] - start - 1);
  }
}
