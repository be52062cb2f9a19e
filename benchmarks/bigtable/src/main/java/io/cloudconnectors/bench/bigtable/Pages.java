package io.cloudconnectors.bench.bigtable;

import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.bigtable.v2.RowRange;
import com.google.bigtable.v2.SampleRowKeysResponse;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.StringValue;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.testkit.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import lombok.Value;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A table's rows as ready-made ReadRows responses, outside the heap. */
final class Pages {
  private static final int PAGE_BYTES = 256 << 10;
  private static final int TABLETS = 32;
  static final long MICROS = 1_700_000_000_000_000L;

  /** What a filter adds to each row that asks for its first cell again, bare and labelled. */
  private static final byte[] LABELLED =
      ReadRowsResponse.newBuilder()
          .addChunks(CellChunk.newBuilder().setTimestampMicros(MICROS).addLabels("row"))
          .build()
          .toByteArray();

  /** By their first keys. */
  private final NavigableMap<String, Page> pages = new TreeMap<>();

  private final long count;

  /** Whole rows, with the indexes after each one's first chunk and after its last. */
  @Value
  static class Page {
    long firstRow;
    ByteBuffer bytes;
    int[] afterFirstCells;
    int[] ends;

    /** Its rows whose numbers are from the one on and before the other. */
    Page between(long fromRow, long toRow) {
      int from = (int) Math.max(0, fromRow - firstRow);
      int to = (int) Math.min(ends.length, toRow - firstRow);
      if (from == 0 && to == ends.length) {
        return this;
      }
      int start = from == 0 ? 0 : ends[from - 1];
      return new Page(
          firstRow + from,
          bytes.slice(start, ends[to - 1] - start),
          Arrays.stream(afterFirstCells, from, to).map(at -> at - start).toArray(),
          Arrays.stream(ends, from, to).map(at -> at - start).toArray());
    }

    /** One cell of each row, without its value. */
    byte[] keys() {
      ReadRowsResponse.Builder response = ReadRowsResponse.newBuilder();
      for (int row = 0; row < ends.length; row++) {
        response
            .addChunksBuilder()
            .setRowKey(ByteString.copyFromUtf8(Rows.id(firstRow + row)))
            .setFamilyName(StringValue.of(Cells.FAMILY))
            .setQualifier(BytesValue.getDefaultInstance())
            .setTimestampMicros(MICROS)
            .setCommitRow(true);
      }
      return response.build().toByteArray();
    }

    byte[] response(boolean labelled) {
      int[] gaps = labelled ? afterFirstCells : new int[0];
      ByteBuffer response = ByteBuffer.allocate(bytes.capacity() + gaps.length * LABELLED.length);
      int from = 0;
      for (int gap : gaps) {
        response.put(bytes.slice(from, gap - from)).put(LABELLED);
        from = gap;
      }
      return response.put(bytes.slice(from, bytes.capacity() - from)).array();
    }
  }

  /** A table of so many rows. */
  Pages(Cells cells, long count, LongFunction<SeaTunnelRow> rows) {
    this.count = count;
    int[] order = cells.order();
    ProtoWriter page = new ProtoWriter(2 * PAGE_BYTES);
    for (long number = 0; number < count; page.clear()) {
      long firstRow = number;
      IntStream.Builder ends = IntStream.builder();
      IntStream.Builder gaps = IntStream.builder();
      while (number < count && page.size() < PAGE_BYTES) {
        SeaTunnelRow row = rows.apply(number++);
        int[] present = IntStream.of(order).filter(field -> row.getField(field) != null).toArray();
        for (int i = 0; i < present.length; i++) {
          page.bytes(
              ReadRowsResponse.CHUNKS_FIELD_NUMBER, chunk(cells, row, present, i).toByteArray());
          if (i == 0) {
            gaps.add(page.size());
          }
        }
        ends.add(page.size());
      }
      ByteBuffer bytes = ByteBuffer.allocateDirect(page.size()).put(page.copy());
      pages.put(
          Rows.id(firstRow),
          new Page(firstRow, bytes, gaps.build().toArray(), ends.build().toArray()));
    }
  }

  private static CellChunk chunk(Cells cells, SeaTunnelRow row, int[] order, int i) {
    CellChunk.Builder chunk =
        CellChunk.newBuilder()
            .setQualifier(BytesValue.of(cells.qualifier(order[i])))
            .setTimestampMicros(MICROS)
            .setValue(cells.encode(order[i], row.getField(order[i])));
    if (i == 0) {
      chunk
          .setRowKey(ByteString.copyFromUtf8((String) row.getField(0)))
          .setFamilyName(StringValue.of(Cells.FAMILY));
    }
    return (i == order.length - 1 ? chunk.setCommitRow(true) : chunk).build();
  }

  /** Tablets begin where pages do. */
  List<SampleRowKeysResponse> samples() {
    List<String> keys = new ArrayList<>(pages.keySet());
    int step = Math.max(1, (keys.size() + TABLETS - 1) / TABLETS);
    List<SampleRowKeysResponse> samples = new ArrayList<>();
    for (int i = step; i < keys.size() + step; i += step) {
      samples.add(
          SampleRowKeysResponse.newBuilder()
              .setRowKey(ByteString.copyFromUtf8(i < keys.size() ? keys.get(i) : ""))
              .setOffsetBytes((long) Math.min(i, keys.size()) * PAGE_BYTES)
              .build());
    }
    return samples;
  }

  /** The response with the rows of these keys. */
  byte[] lookUp(List<ByteString> keys, boolean labelled) {
    ProtoWriter response = new ProtoWriter(PAGE_BYTES);
    keys.stream()
        .map(ByteString::toStringUtf8)
        .sorted()
        .forEach(key -> {
          long number = Long.parseLong(key.substring(1));
          response.raw(
              pages.floorEntry(key).getValue().between(number, number + 1).response(labelled));
        });
    return response.finish();
  }

  /** The pages of a range, cut to its rows. */
  List<Page> of(RowRange range) {
    ByteString start = range.getStartKeyClosed().concat(range.getStartKeyOpen());
    ByteString end = range.getEndKeyOpen().concat(range.getEndKeyClosed());
    long from = rowsBefore(start, range.hasStartKeyOpen());
    long to = end.isEmpty() ? count : rowsBefore(end, range.hasEndKeyClosed());
    if (from >= to) {
      return List.of();
    }
    return pages.subMap(pages.floorKey(Rows.id(from)), Rows.id(to)).values().stream()
        .map(page -> page.between(from, to))
        .toList();
  }

  private long rowsBefore(ByteString key, boolean andAt) {
    long low = 0;
    for (long high = count; low < high; ) {
      long middle = (low + high) / 2;
      ByteString id = ByteString.copyFromUtf8(Rows.id(middle));
      int order = ByteString.unsignedLexicographicalComparator().compare(id, key);
      if (order < 0 || (order == 0 && andAt)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
