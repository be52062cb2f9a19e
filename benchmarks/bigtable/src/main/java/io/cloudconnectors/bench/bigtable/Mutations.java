package io.cloudconnectors.bench.bigtable;

import com.google.bigtable.v2.MutateRowsRequest;
import com.google.bigtable.v2.MutateRowsResponse;
import com.google.bigtable.v2.Mutation;
import com.google.protobuf.CodedOutputStream;
import io.cloudconnectors.bench.Allowance;
import io.cloudconnectors.bench.Store;
import io.cloudconnectors.bench.Verdict;
import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.testkit.Receipt;
import io.cloudconnectors.testkit.Rows;
import io.grpc.Status;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Checks written rows straight from their wire bytes: key, columns, values and timestamps. */
final class Mutations {
  private static final int MAX_MUTATIONS = 100_000;

  private final Store store;
  private final long[] newest;
  private final long[] sums;
  private final int cellsPerRow;
  private final CRC32C crc = new CRC32C();

  // The entry at hand, of which only the last row's worth of cells counts.
  private int key;
  private int cells;
  private long micros;
  private long checksum;

  /** With {@code cellByCell}, a row's cells may come in several entries, but each only once. */
  Mutations(Rows expected, Cells codec, boolean cellByCell) {
    sums = new long[cellByCell ? Math.toIntExact(expected.keys()) : 0];
    cellsPerRow = codec.count() - 1;
    newest = new long[Math.toIntExact(expected.keys())];
    store =
        new Store(
            expected.keys(),
            number -> {
              byte[] entry = codec.entry(expected.newest(number)).toProto().toByteArray();
              readEntry(new ProtoReader(entry, 0), entry.length);
              return checksum;
            });
  }

  /** Applies a MutateRowsRequest, and gives its response. */
  synchronized byte[] apply(byte[] request, Allowance allowance) {
    ProtoWriter response = new ProtoWriter(1 << 13);
    ProtoReader in = new ProtoReader(request, 0);
    int mutations = 0;
    int index = 0;
    while (in.at() < request.length) {
      int tag = in.tag();
      if (tag >> 3 != MutateRowsRequest.ENTRIES_FIELD_NUMBER) {
        in.skip(tag);
        continue;
      }
      readEntry(in, in.enter());
      mutations += cells;
      if (sums.length > 0) {
        sums[key] += checksum;
        store.put(key, sums[key]);
      } else if (micros >= newest[key]) {
        newest[key] = micros;
        store.put(key, checksum);
      }
      response.begin(
          MutateRowsResponse.ENTRIES_FIELD_NUMBER,
          3 + CodedOutputStream.computeUInt32SizeNoTag(index));
      response.number(MutateRowsResponse.Entry.INDEX_FIELD_NUMBER, index++);
      response.begin(MutateRowsResponse.Entry.STATUS_FIELD_NUMBER, 0);
    }
    allowance.pay(index);
    if (mutations > MAX_MUTATIONS) {
      throw Status.INVALID_ARGUMENT.withDescription("Too many mutations").asRuntimeException();
    }
    return response.finish();
  }

  synchronized Verdict audit() {
    Arrays.fill(newest, 0);
    Arrays.fill(sums, 0);
    return store.audit();
  }

  private void readEntry(ProtoReader in, int end) {
    cells = 0;
    while (in.at() < end) {
      int field = in.tag() >> 3;
      int fieldEnd = in.enter();
      if (field == MutateRowsRequest.Entry.ROW_KEY_FIELD_NUMBER) {
        key = 0;
        for (int at = in.at() + 1; at < fieldEnd; at++) {
          key = key * 10 + in.bytes()[at] - '0';
        }
      } else if (in.tag() >> 3 == Mutation.SET_CELL_FIELD_NUMBER) {
        if (cells++ % cellsPerRow == 0) {
          checksum = 0;
        }
        readCell(in, in.enter());
      }
      in.moveTo(fieldEnd);
    }
  }

  /** Sums up all of a SetCell but its timestamp, which stands between column and value. */
  private void readCell(ProtoReader in, int end) {
    int from = in.at();
    in.skip(in.tag());
    in.skip(in.tag());
    crc.reset();
    crc.update(in.bytes(), from, in.at() - from);
    boolean timed = in.tag() >> 3 == Mutation.SetCell.TIMESTAMP_MICROS_FIELD_NUMBER;
    micros = in.varint();
    if (!timed || micros % 1000 != 0) {
      throw Status.INVALID_ARGUMENT
          .withDescription("Timestamp granularity mismatch")
          .asRuntimeException();
    }
    crc.update(in.bytes(), in.at(), end - in.at());
    checksum += Receipt.mix(crc.getValue());
  }
}
