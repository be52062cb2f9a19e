package io.cloudconnectors.bigtable.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.protobuf.TextFormat;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.source.RowBatch;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The rules of a stream of chunks, in cell mode. Chunks are in protobuf's text form, with short
 * names, between bars.
 */
class ChunkProtocolTest {
  private static List<String> cells(String chunks) throws IOException {
    ReadRowsResponse.Builder response = ReadRowsResponse.newBuilder();
    for (String chunk : chunks.split("\\|")) {
      String text =
          chunk
              .replaceAll("CELL\\((\\w+)\\)", "row_key: '$1' FAMILY QUALIFIER")
              .replace("FAMILY", "family_name { value: 'f' }")
              .replace("QUALIFIER", "qualifier { value: 'q' }")
              .replace("COMMIT", "commit_row: true")
              .replace("RESET", "reset_row: true");
      response.addChunks(TextFormat.parse(text, CellChunk.class));
    }
    ChunkReader reader = new ChunkReader(new CellDecoder(Position.fromBytes(null)), RowKey.EMPTY);
    RowBatch batch = new RowBatch();
    reader.feed(response.build().toByteArray());
    reader.readInto(batch);
    return batch.rows().stream()
        .map(cell ->
            new String((byte[]) cell.getField(0), UTF_8)
                + "="
                + new String((byte[]) cell.getField(4), UTF_8))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "CELL(a) value: 'old' | RESET | CELL(a) value: 'new' COMMIT, [a=new]",
        "CELL(a) value: 'gone' | RESET | CELL(b) value: 'v' COMMIT, [b=v]",
        "CELL(a) timestamp_micros: 2 value: 'x' | value: 'y' | RESET | CELL(a) value: 'z' COMMIT, [a=z]",
        "CELL(a) value: 'p' value_size: 2 | RESET | CELL(a) value: 'v' COMMIT, [a=v]",
        "CELL(a) value: 'v' COMMIT | CELL(b) value: 'open', [a=v]"
      })
  void onlyCommittedCellsAreGiven(String chunks, String expected) throws IOException {
    assertThat(cells(chunks)).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RESET",
        "CELL(a) COMMIT | RESET",
        "CELL(a) | value: 'v' RESET",
        "CELL(a) | timestamp_micros: 1 RESET",
        "CELL(a) | FAMILY QUALIFIER RESET",
        "row_key: 'a' QUALIFIER COMMIT",
        "row_key: 'a' FAMILY COMMIT",
        "CELL(a) COMMIT | row_key: 'b' COMMIT",
        "CELL(a) | RESET | row_key: 'a' COMMIT",
        "CELL(a) | FAMILY COMMIT",
        "CELL(a) | CELL(b) COMMIT",
        "CELL(a) value: 'p' value_size: -2",
        "CELL(a) value: 'p' value_size: 2 COMMIT",
        "CELL(a) value: 'p' value_size: 2 | QUALIFIER value: 'q' COMMIT",
        "CELL(a) value: 'p' value_size: 2 | timestamp_micros: 1 value: 'q' COMMIT",
        "CELL(a) value: 'p' value_size: 2 | labels: 'l' value: 'q' COMMIT",
        "CELL(a) value: 'p' value_size: 3 | value: 'q' value_size: 4 | value: 'r' COMMIT"
      })
  void aStreamThatBreaksTheProtocolIsRefused(String chunks) {
    assertThatThrownBy(() -> cells(chunks))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("after the key");
  }
}
