package io.cloudconnectors.bigtable.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.StringValue;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.bigtable.standin.Chunker;
import io.cloudconnectors.core.source.RowBatch;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;

class CellDecoderTest {
  /** One row, with its families in any order. Each value names its own cell. */
  private static List<CellChunk> cells(Random random) {
    List<String> families = new ArrayList<>(List.of("a", "b", "c"));
    Collections.shuffle(families, random);
    List<CellChunk> cells = new ArrayList<>();
    for (String family : families) {
      for (String qualifier : List.of("", "q", "é")) {
        for (long micros = 2000; micros >= 0; micros -= 1000) {
          cells.add(
              CellChunk.newBuilder()
                  .setRowKey(ByteString.copyFromUtf8("k"))
                  .setFamilyName(StringValue.of(family))
                  .setQualifier(BytesValue.of(ByteString.copyFromUtf8(qualifier)))
                  .setTimestampMicros(micros)
                  .setValue(ByteString.copyFromUtf8(family + qualifier + micros))
                  .build());
        }
      }
    }
    return cells;
  }

  @Property(tries = 200, seed = "1")
  void aRowThatIsCutAndResetAnywhereGivesEachCellOnce(@ForAll Random random) {
    List<SeaTunnelRow> given = new ArrayList<>();
    Position position = Position.fromBytes(null);
    for (int cuts = 0; position.rows() == 0; cuts++) {
      assertThat(cuts).as("cuts before the row is whole").isLessThan(500);
      CellDecoder decoder = new CellDecoder(position);
      ChunkReader reader = new ChunkReader(decoder, RowKey.EMPTY);
      List<CellChunk> chunks = Chunker.rechunk(cells(random), random::nextInt);
      int sent = Math.min(chunks.size(), random.nextInt(2 * chunks.size()));
      reader.feed(
          ReadRowsResponse.newBuilder()
              .addAllChunks(chunks.subList(0, sent))
              .build()
              .toByteArray());
      for (int batches = 1 + random.nextInt(3); batches > 0; batches--) {
        RowBatch batch = new RowBatch(1 + random.nextInt(8));
        reader.readInto(batch);
        given.addAll(batch.rows());
      }
      if (sent == chunks.size()) {
        position =
            Position.fromBytes(
                decoder.refine(Position.after(reader.rows(), reader.lastKey())).toBytes());
      }
    }
    assertThat(position.isInsideRow()).isFalse();
    assertThat(given)
        .allSatisfy(cell ->
            assertThat(text(cell.getField(4)))
                .isEqualTo(cell.getField(1) + text(cell.getField(2)) + cell.getField(3)))
        .extracting(cell -> text(cell.getField(4)))
        .hasSize(27)
        .doesNotHaveDuplicates();
  }

  private static String text(Object bytes) {
    return new String((byte[]) bytes, StandardCharsets.UTF_8);
  }

  @Test
  void theLastBatchOfARowWeighsWhatTheWholeRowTook() {
    List<CellChunk> cells =
        cells(new Random(1)).stream()
            .map(cell -> cell.toBuilder().setValue(ByteString.copyFrom(new byte[100_000])).build())
            .toList();
    ChunkReader reader = new ChunkReader(new CellDecoder(Position.fromBytes(null)), RowKey.EMPTY);
    reader.feed(
        ReadRowsResponse.newBuilder()
            .addAllChunks(Chunker.rechunk(cells, _ -> 1))
            .build()
            .toByteArray());
    List<Long> weights = new ArrayList<>();
    for (int given = 0; given < cells.size(); ) {
      RowBatch batch = new RowBatch();
      reader.readInto(batch);
      given += batch.rows().size();
      weights.add(batch.heapBytes());
    }

    assertThat(weights.removeLast()).isGreaterThan(2_700_000);
    assertThat(weights).isNotEmpty().allMatch(bytes -> bytes < 1_000_000);
  }
}
