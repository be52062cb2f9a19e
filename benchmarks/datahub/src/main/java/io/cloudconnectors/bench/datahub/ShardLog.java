package io.cloudconnectors.bench.datahub;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.GetRecordsResponse;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.RecordEntry;
import io.cloudconnectors.testkit.Rows;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A shard's records, encoded once and end to end, so that a page is a slice of them. */
final class ShardLog {
  private static final int PAGE_BYTES = 4 << 20;

  private final byte[] records;
  private final int[] offsets;

  ShardLog(Rows rows, long first, long end) {
    SeaTunnelRowType type = rows.shape().rowType();
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    offsets = new int[(int) (end - first) + 1];
    for (int i = 0; i < size(); i++) {
      RecordEntry record =
          RecordEntry.newBuilder()
              .setCursor(cursor(i))
              .setNextCursor(cursor(i + 1))
              .setSequence(i)
              .setSystemTime(1_700_000_000_000L + i / 100)
              .setData(RecordBytes.values(type, rows.row(first + i)))
              .build();
      log.writeBytes(
          GetRecordsResponse.newBuilder().addRecords(record).buildPartial().toByteArray());
      offsets[i + 1] = log.size();
    }
    records = log.toByteArray();
  }

  int size() {
    return offsets.length - 1;
  }

  static String cursor(long sequence) {
    String digits = Long.toString(sequence);
    return "0".repeat(32 - digits.length()) + digits;
  }

  /** The reply to a read, after some bytes that are left free. */
  byte[] page(int headroom, String cursor, int limit, int written) {
    int from = Integer.parseInt(cursor);
    int to = from;
    while (to < Math.min(written, from + limit) && offsets[to] - offsets[from] < PAGE_BYTES) {
      to++;
    }
    byte[] head =
        GetRecordsResponse.newBuilder()
            .setNextCursor(cursor(to))
            .setRecordCount(to - from)
            .setStartSequence(from)
            .setLatestSequence(written - 1L)
            .build()
            .toByteArray();
    int length = offsets[to] - offsets[from];
    return ByteBuffer.allocate(headroom + head.length + length)
        .position(headroom)
        .put(head)
        .put(records, offsets[from], length)
        .array();
  }
}
