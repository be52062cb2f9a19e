package io.cloudconnectors.bench.dynamodb;

import com.fasterxml.jackson.databind.JsonNode;
import io.cloudconnectors.bench.HttpListener;
import io.cloudconnectors.testkit.Rows;
import java.nio.ByteBuffer;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A table's items, encoded once and end to end, so that a page of a Scan is a slice of them. */
final class Pages {
  /** Of an eventually consistent read. */
  static final int BYTES_PER_UNIT = 8192;

  private static final int PAGE_BYTES = 1024 * 1024;

  private final ByteBuffer items;
  private final int[] offsets;
  private final long tableBytes;

  Pages(Rows rows) {
    SeaTunnelRowType type = rows.shape().rowType();
    int count = Math.toIntExact(rows.keys());
    // Items differ only in the length of their numbers.
    long room = count * (new ItemJson(type, rows.row(0)).bytes().length * 21L / 20 + 8);
    if (room > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("The server holds at most 2 GB: ask for fewer --rows");
    }
    items = ByteBuffer.allocateDirect((int) room);
    offsets = new int[count + 1];
    long size = 0;
    for (int i = 0; i < count; i++) {
      ItemJson item = new ItemJson(type, rows.row(i));
      offsets[i + 1] = items.put(item.bytes()).put((byte) ',').position();
      size += item.size();
    }
    tableBytes = size;
  }

  long tableBytes() {
    return tableBytes;
  }

  /** The body of the reply to a Scan. A segment is a range of keys. */
  ByteBuffer[] scan(JsonNode request) {
    long count = offsets.length - 1L;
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
    int to = (int) Math.min(end, from + limit);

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
      items.slice(offsets[from], Math.max(0, offsets[to] - offsets[from] - 1)),
      HttpListener.bytes("]" + lastKey + ",\"ScannedCount\":" + found + "}")
    };
  }
}
