package io.cloudconnectors.bigtable.stream;

import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.cloud.bigtable.data.v2.models.ChangeStreamRecordAdapter;
import com.google.cloud.bigtable.data.v2.models.Range;
import com.google.cloud.bigtable.data.v2.models.Value;
import com.google.cloud.bigtable.data.v2.stub.changestream.ChangeStreamRecordMerger;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import io.cloudconnectors.bigtable.codec.RowKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * What Google's merger makes of one or more messages: an atomic change of a row, a heartbeat, or a
 * partition's end.
 */
@Getter
final class StreamRecord {
  /** It is empty unless this is a change. */
  private RowKey key = RowKey.EMPTY;

  /** The mutations as the rows of cell mode, whose last field is yet to be set. */
  private final List<SeaTunnelRow> mutations = new ArrayList<>();

  private long bytes;

  /** It is empty for garbage collection. */
  private String cluster = "";

  private long commitMicros;

  /** The family of an aggregate that it changes, if it does. */
  private @Nullable String aggregate;

  private String token = "";
  private long watermarkMicros;
  private ReadChangeStreamResponse.@Nullable CloseStream close;

  static ChangeStreamRecordMerger<StreamRecord> merger() {
    return new ChangeStreamRecordMerger<>(new Assembly());
  }

  /**
   * A cell that is set, or with an end the cells that are deleted. Without a qualifier those are
   * the whole family's.
   */
  static SeaTunnelRow mutation(
      RowKey key,
      String family,
      @Nullable ByteString qualifier,
      @Nullable Long micros,
      @Nullable ByteString value,
      @Nullable Long end) {
    SeaTunnelRow row =
        new SeaTunnelRow(
            new Object[] {
              key.bytes(),
              family,
              qualifier == null ? null : qualifier.toByteArray(),
              micros,
              value == null ? null : value.toByteArray(),
              end,
              true
            });
    row.setRowKind(value == null ? RowKind.DELETE : RowKind.INSERT);
    return row;
  }

  private static long micros(Instant time) {
    return TimeUnit.SECONDS.toMicros(time.getEpochSecond()) + time.getNano() / 1000;
  }

  private static final class Assembly
      implements ChangeStreamRecordAdapter.ChangeStreamRecordBuilder<StreamRecord> {
    private StreamRecord record = new StreamRecord();
    private String family = "";
    private ByteString qualifier = ByteString.EMPTY;
    private long micros;
    private ByteString value = ByteString.EMPTY;

    @Override
    public StreamRecord onHeartbeat(ReadChangeStreamResponse.Heartbeat heartbeat) {
      record.token = heartbeat.getContinuationToken().getToken();
      record.watermarkMicros = Timestamps.toMicros(heartbeat.getEstimatedLowWatermark());
      return record;
    }

    @Override
    public StreamRecord onCloseStream(ReadChangeStreamResponse.CloseStream close) {
      record.close = close;
      return record;
    }

    @Override
    public void startUserMutation(ByteString key, String cluster, Instant commit, int tieBreaker) {
      record.key = new RowKey(key.toByteArray());
      record.cluster = cluster;
      record.commitMicros = micros(commit);
    }

    @Override
    public void startGcMutation(ByteString key, Instant commit, int tieBreaker) {
      startUserMutation(key, "", commit, tieBreaker);
    }

    @Override
    public void deleteFamily(String name) {
      record.mutations.add(mutation(record.key, name, null, null, null, null));
    }

    @Override
    public void deleteCells(String name, ByteString column, Range.TimestampRange range) {
      boolean endless = range.getEndBound() == Range.BoundType.UNBOUNDED || range.getEnd() == 0;
      record.mutations.add(
          mutation(
              record.key,
              name,
              column,
              range.getStartBound() == Range.BoundType.UNBOUNDED ? 0 : range.getStart(),
              null,
              endless ? null : range.getEnd()));
      record.bytes += column.size();
    }

    @Override
    public void addToCell(String name, Value column, Value timestamp, Value input) {
      record.aggregate = name;
    }

    @Override
    public void mergeToCell(String name, Value column, Value timestamp, Value input) {
      record.aggregate = name;
    }

    @Override
    public void startCell(String name, ByteString column, long timestamp) {
      family = name;
      qualifier = column;
      micros = timestamp;
      value = ByteString.EMPTY;
    }

    @Override
    public void cellValue(ByteString piece) {
      value = value.concat(piece);
    }

    @Override
    public void finishCell() {
      record.mutations.add(mutation(record.key, family, qualifier, micros, value, null));
      record.bytes += (long) qualifier.size() + value.size();
    }

    @Override
    public StreamRecord finishChangeStreamMutation(String token, Instant watermark) {
      record.token = token;
      record.watermarkMicros = micros(watermark);
      return record;
    }

    @Override
    public void reset() {
      record = new StreamRecord();
      value = ByteString.EMPTY;
    }
  }
}
