package io.cloudconnectors.bench.datahub;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.FieldData;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.RecordData;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import io.cloudconnectors.bench.Store;
import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** A record's values as the SDK encodes them, and finding them in a put without building a tree. */
final class RecordBytes {
  private static final int VALUES = 9 << 3 | 2;
  private static final int MAX_RECORDS = 10_000;

  private RecordBytes() {}

  static RecordData values(SeaTunnelRowType type, SeaTunnelRow row) {
    RecordData.Builder values = RecordData.newBuilder();
    for (int i = 0; i < row.getArity(); i++) {
      String text = SdkRecords.stored(type.getFieldType(i), row.getField(i)).toString();
      values.addData(FieldData.newBuilder().setValue(ByteString.copyFromUtf8(text)).build());
    }
    return values.build();
  }

  /** Never 0, which a {@link Store} takes for empty. */
  static long checksum(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return crc.getValue() + 1;
  }

  /** Stores each record's checksum in the slot of its row's number, and counts them. */
  static int audit(byte[] put, int from, int length, long keys, BiConsumer<Long, Long> store)
      throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(put, from, length);
    int records = 0;
    while (in.readTag() != 0) {
      if (++records > MAX_RECORDS) {
        throw new IOException("A put holds at most 10,000 records");
      }
      int outer = in.pushLimit(in.readRawVarint32());
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        int size = in.readRawVarint32();
        int at = from + in.getTotalBytesRead();
        in.skipRawBytes(size);
        // The id and the version are short, so each has four bytes of tags and lengths before it.
        int version = at + 2 + put[at + 1];
        if (tag == VALUES && put[at + 1] > 0 && put[version + 1] > 0) {
          long key = number(put, at + 5, version);
          long round = number(put, version + 4, version + 2 + put[version + 1]);
          store.accept(round * keys + key, checksum(put, at, size));
        }
      }
      in.popLimit(outer);
    }
    return records;
  }

  private static long number(byte[] digits, int from, int to) {
    long number = 0;
    for (int i = from; i < to; i++) {
      number = 10 * number + (digits[i] - '0');
    }
    return number;
  }
}
