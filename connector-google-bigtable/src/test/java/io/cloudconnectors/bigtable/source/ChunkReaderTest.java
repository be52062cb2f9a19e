package io.cloudconnectors.bigtable.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.cloud.bigtable.data.v2.models.DefaultRowAdapter;
import com.google.cloud.bigtable.data.v2.models.Row;
import com.google.cloud.bigtable.data.v2.stub.readrows.RowMerger;
import com.google.common.collect.ImmutableSet;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.StringValue;
import io.cloudconnectors.bigtable.codec.CellEncoding;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.bigtable.standin.Chunker;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ChunkReaderTest {
  private static final List<String> WANTED = List.of("a:", "a:q", "a:é", "b:q");
  private static final List<String> STORED =
      List.of("a:", "a:p", "a:q", "a:qq", "a:é", "ab:q", "b:q");

  private final ChunkReader reader = newReader();

  private static ChunkReader newReader() {
    FieldType bytes = FieldType.of(Tables.type("bytes"));
    List<Field> fields = new ArrayList<>(List.of(new Field("rowkey", bytes)));
    List<Column> columns = new ArrayList<>();
    for (String name : WANTED) {
      Field field = new Field(name, bytes);
      columns.add(Column.of(name.substring(0, 1), name.substring(2), field, fields.size()));
      fields.add(field);
    }
    return new ChunkReader(
        new RowDecoder(
            "t",
            new RowLayout(
                fields,
                List.of(new KeyPart(fields.get(0), 0, false)),
                null,
                columns,
                new CellEncoding(false, false, ImmutableSet.of()))),
        RowKey.EMPTY);
  }

  private static CellChunk.Builder cell(String key, String column) {
    String[] name = column.split(":", 2);
    return CellChunk.newBuilder()
        .setRowKey(ByteString.copyFromUtf8(key))
        .setFamilyName(StringValue.of(name[0]))
        .setQualifier(BytesValue.of(ByteString.copyFromUtf8(name[1])));
  }

  private static List<CellChunk> randomRow(String key, Random random) {
    List<CellChunk> cells = new ArrayList<>();
    for (String column : STORED) {
      for (int version = random.nextInt(3) + (column.equals("a:q") ? 1 : 0);
          version > 0;
          version--) {
        byte[] value = new byte[random.nextInt(4) * random.nextInt(100)];
        random.nextBytes(value);
        CellChunk.Builder cell =
            cell(key, column)
                .setTimestampMicros((long) version << 50)
                .setValue(ByteString.copyFrom(value));
        cells.add((random.nextInt(5) == 0 ? cell.addLabels("row") : cell).build());
      }
    }
    return Chunker.rechunk(cells, random::nextInt);
  }

  private static Object fieldsOf(Row row) {
    List<Object> fields = new ArrayList<>(List.of(row.getKey().asReadOnlyByteBuffer()));
    for (String name : WANTED) {
      fields.add(
          row.getCells(name.substring(0, 1), name.substring(2)).stream()
              .filter(cell -> cell.getLabels().isEmpty())
              .findFirst()
              .map(cell -> cell.getValue().asReadOnlyByteBuffer())
              .orElse(null));
    }
    return fields;
  }

  @Property(tries = 300, seed = "1")
  void anyChunkingGivesTheRowsThatGooglesClientMerges(@ForAll Random random) {
    List<CellChunk> chunks = new ArrayList<>();
    for (int i = 10; i < 20; i++) {
      chunks.addAll(randomRow("key" + i, random));
    }
    RowMerger<Row> googles = new RowMerger<>(new DefaultRowAdapter().createRowBuilder(), false);
    ChunkReader ours = newReader();
    RowBatch run = new RowBatch();
    for (int from = 0; from < chunks.size(); ) {
      int to = Math.min(chunks.size(), from + random.nextInt(30));
      ReadRowsResponse response =
          ReadRowsResponse.newBuilder().addAllChunks(chunks.subList(from, to)).build();
      googles.push(response);
      ours.feed(response.toByteArray());
      ours.readInto(run);
      from = to;
    }
    List<Object> expected = new ArrayList<>();
    while (googles.hasFullFrame()) {
      expected.add(fieldsOf(googles.pop()));
    }
    assertThat(run.rows().stream().map(Values::comparable).toList())
        .hasSize(10)
        .isEqualTo(expected);
  }

  private void take(ReadRowsResponse.Builder response) {
    reader.feed(response.build().toByteArray());
    reader.readInto(new RowBatch());
  }

  @Test
  void theLastScannedKeyCountsOnlyAfterTheRowsOfItsResponse() {
    ReadRowsResponse.Builder response =
        ReadRowsResponse.newBuilder().setLastScannedRowKey(ByteString.copyFromUtf8("z"));
    IntStream.range(100, 400)
        .forEach(i -> response.addChunks(cell("k" + i, "a:q").setCommitRow(true)));
    take(response);
    assertThat(reader.lastKey().toString()).startsWith("k");
    reader.readInto(new RowBatch());
    assertThat(reader.lastKey()).hasToString("z");
  }

  @Test
  void aStreamThatEndsInsideARowIsReadAgain() {
    take(ReadRowsResponse.newBuilder().addChunks(cell("k", "a:q")));
    assertThatThrownBy(reader::requireNoOpenRow).isInstanceOf(IOException.class);
    assertThat(reader.lastKey().isEmpty()).isTrue();
  }

  @Test
  void aRepeatedRowIsRefused() {
    CellChunk row = cell("k", "a:q").setCommitRow(true).build();
    assertThatThrownBy(() -> take(ReadRowsResponse.newBuilder().addChunks(row).addChunks(row)))
        .hasMessageContaining("not increasing");
  }
}
