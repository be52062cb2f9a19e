package io.cloudconnectors.bench.bigtable;

import com.google.bigtable.v2.GenerateInitialChangeStreamPartitionsResponse;
import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.StreamPartition;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import io.cloudconnectors.bench.Calls;
import io.cloudconnectors.testkit.Rows;
import io.grpc.Status;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * A change stream whose records each set the cells of one row of the {@link CellTable}. When its
 * partitions have been read they merge, and the merged one is refused, which ends the job.
 */
final class ChangeLog {
  static final int PARTITIONS = 8;
  static final String ENDING = "has been read to its end";

  private final Map<StreamPartition, List<byte[]>> partitions = new LinkedHashMap<>();

  ChangeLog(Rows rows) {
    Cells cells = new Cells(rows);
    int width = cells.count() - 1;
    long records = (rows.count() + width - 1) / width;
    for (int i = 0; i < PARTITIONS; i++) {
      long from = records * i / PARTITIONS;
      long to = records * (i + 1) / PARTITIONS;
      StreamPartition partition =
          partition(i == 0 ? "" : Rows.id(from), i == PARTITIONS - 1 ? "" : Rows.id(to));
      ReadChangeStreamResponse.Builder close = ReadChangeStreamResponse.newBuilder();
      close
          .getCloseStreamBuilder()
          .addNewPartitions(partition("", ""))
          .addContinuationTokensBuilder()
          .setPartition(partition)
          .setToken("end");
      close.getCloseStreamBuilder().getStatusBuilder().setCode(Status.Code.OUT_OF_RANGE.value());
      partitions.put(
          partition,
          Stream.concat(
                  LongStream.range(from, to).mapToObj(key -> record(rows, cells, key)),
                  Stream.of(close.build().toByteArray()))
              .toList());
    }
  }

  private static StreamPartition partition(String start, String end) {
    return StreamPartition.newBuilder()
        .setRowRange(
            RowRange.newBuilder()
                .setStartKeyClosed(ByteString.copyFromUtf8(start))
                .setEndKeyOpen(ByteString.copyFromUtf8(end)))
        .build();
  }

  private static byte[] record(Rows rows, Cells cells, long key) {
    int width = cells.count() - 1;
    ReadChangeStreamResponse.Builder response = ReadChangeStreamResponse.newBuilder();
    var change =
        response
            .getDataChangeBuilder()
            .setType(ReadChangeStreamResponse.DataChange.Type.USER)
            .setSourceClusterId("bench")
            .setRowKey(ByteString.copyFromUtf8(Rows.id(key)))
            .setCommitTimestamp(Timestamps.now())
            .setEstimatedLowWatermark(Timestamps.now())
            .setToken("token-" + key)
            .setDone(true);
    for (int field = 1; field <= width && key * width + field <= rows.count(); field++) {
      change
          .addChunksBuilder()
          .getMutationBuilder()
          .getSetCellBuilder()
          .setFamilyName(Cells.FAMILY)
          .setColumnQualifier(cells.qualifier(field))
          .setTimestampMicros(Pages.MICROS)
          .setValue(cells.encode(field, rows.row(key * width + field - 1).getField(field)));
    }
    return response.build().toByteArray();
  }

  /** The change that stands for this row, as cell mode gives it. The last record must be whole. */
  static Object[] change(Cells cells, SeaTunnelRow row) {
    Object[] change = Arrays.copyOf(CellTable.cell(cells, row), 7);
    change[6] =
        (Long.parseLong(((String) row.getField(0)).substring(1)) + 1) % (cells.count() - 1) != 0;
    return change;
  }

  Iterator<byte[]> partitions() {
    return partitions.keySet().stream()
        .map(partition ->
            GenerateInitialChangeStreamPartitionsResponse.newBuilder()
                .setPartition(partition)
                .build()
                .toByteArray())
        .iterator();
  }

  Iterator<byte[]> read(ReadChangeStreamRequest request, Calls calls) {
    if (request.hasEndTime()) {
      calls.pause();
      return List.of(
              ReadChangeStreamResponse.newBuilder()
                  .setCloseStream(ReadChangeStreamResponse.CloseStream.getDefaultInstance())
                  .build()
                  .toByteArray())
          .iterator();
    }
    if (!partitions.containsKey(request.getPartition())) {
      throw Status.FAILED_PRECONDITION.withDescription("The stream " + ENDING).asRuntimeException();
    }
    calls.end(calls.begin());
    return Objects.requireNonNull(partitions.get(request.getPartition())).iterator();
  }
}
