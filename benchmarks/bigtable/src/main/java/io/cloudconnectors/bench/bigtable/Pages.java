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
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import lombok.Value;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A table's rows as ready-made ReadRows responses, outside the heap. */
final class Pages {
  private static final int PAGE_BYTES = 256 << 10;
  private static final int TABLETS = 32;
  private static final long MICROS = 1_700_000_000_000_000L;

  /** What a filter adds to each row that asks for its first cell again, bare and labelled. */
  private static final byte[] LABELLED =
      ReadRowsResponse.newBuilder()
          .addChunks(CellChunk.newBuilder().setTimestampMicros(MICROS).addLabels("row"))
          .build()
          .toByteArray();

  /** By their first keys. */
  private final NavigableMap<String, Page> pages = new TreeMap<>();

  /** Whole rows, and the index after each one's first chunk. */
  @Value
  static class Page {
    ByteBuffer bytes;
    int[] afterFirstCells;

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

  Pages(Rows rows) {
    Cells cells = new Cells(rows);
    int[] order =
        IntStream.range(1, cells.count())
            .boxed()
            .sorted(
                Comparator.comparing(
                    cells::qualifier, ByteString.unsignedLexicographicalComparator()))
            .mapToInt(field -> field)
            .toArray();
    ProtoWriter page = new ProtoWriter(2 * PAGE_BYTES);
    for (long number = 0; number < rows.count(); page.clear()) {
      String firstKey = Rows.id(number);
      IntStream.Builder gaps = IntStream.builder();
      while (number < rows.count() && page.size() < PAGE_BYTES) {
        SeaTunnelRow row = rows.row(number++);
        for (int i = 0; i < order.length; i++) {
          page.bytes(
              ReadRowsResponse.CHUNKS_FIELD_NUMBER, chunk(cells, row, order, i).toByteArray());
          if (i == 0) {
            gaps.add(page.size());
          }
        }
      }
      pages.put(
          firstKey,
          new Page(
              ByteBuffer.allocateDirect(page.size()).put(page.copy()), gaps.build().toArray()));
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

  /**
   * The pages of a range between sampled keys. Google's client cuts after a sampled key and ours
   * before it; either way the parts make up the table.
   */
  Collection<Page> of(RowRange range) {
    String start = range.getStartKeyClosed().concat(range.getStartKeyOpen()).toStringUtf8();
    String end = range.getEndKeyOpen().concat(range.getEndKeyClosed()).toStringUtf8();
    return (end.isEmpty() ? pages.tailMap(start) : pages.subMap(start, end)).values();
  }
}
