package io.cloudconnectors.bigtable.source;

import static io.cloudconnectors.core.contract.Tables.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.bigtable.standin.Quirks;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySelectionTest extends BigtableTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rowkey_prefixes = [ab, d, a] | a;a b;a,b;ab;aÿ;d",
        "rowkey_prefixes = [\"a \"] | a b",
        "rowkey_prefixes = \"a,b\" | a,b",
        "rowkey_ranges = [{ start = b, end = d }, { END = \"a,\" }, { start = c, end = e }] | a;a b;b;c;d",
        "rowkey_prefixes = [b], rowkey_ranges = [{ start = d }] | b;d;ÿ;ÿÿ",
        "bound_encoding = hex, rowkey_prefixes = [0xFF, \"0x61ff\"] | aÿ;ÿ;ÿÿ",
        "bound_encoding = hex, start_rowkey = 0x64, end_rowkey = 0xff00 | d;ÿ",
        "rowkey_regex = \"a.b\" | a b;a,b",
        "rowkey_regex = \"[a-c]\", start_rowkey = b, start_timestamp = 1000 | b;c",
        "authorized_view_id = a, start_rowkey = \"a,\", end_rowkey = abc | a,b;ab",
        "authorized_view_id = c | c"
      })
  void theChosenKeysAreEachReadOnce(String options, String expected) throws Exception {
    write(
        "",
        upstream("id bytes"),
        Stream.of("a", "a b", "a,b", "ab", "aÿ", "b", "c", "d", "ÿ", "ÿÿ")
            .map(key -> row((Object) key.getBytes(ISO_8859_1)))
            .toArray(SeaTunnelRow[]::new));
    service.set(
        Quirks.NONE.withTablets(
            Stream.of("a", "ab", "c", "").map(ByteString::copyFromUtf8).toList()));
    assertThat(read(options, "rowkey bytes"))
        .containsExactlyInAnyOrder(
            Arrays.stream(expected.split(";"))
                .map(key -> values((Object) key.getBytes(ISO_8859_1)))
                .toArray());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rowkey_prefixes = [a], start_rowkey = a | contradict",
        "rowkey_ranges = [{ start = a }], end_rowkey = b | contradict",
        "rowkey_prefixes = [] | is empty",
        "rowkey_prefixes = [\"\"] | empty prefix",
        "rowkey_prefixes = [007] | in quotes",
        "rowkey_ranges = [{ from = a }] | takes blocks",
        "rowkey_ranges = [{ start = b, end = a }] | is after",
        "bound_encoding = hex, start_rowkey = 0010 | is not 0x",
        "bound_encoding = hex, rowkey_prefixes = [0xabc] | two hex digits",
        "cell_mode = true | cell_mode and schema contradict",
        "cell_encoding = text, text_columns = [rowkey] | contradict",
        "text_columns = [nope] | text_columns names"
      })
  void aWrongJobFailsAtStart(String options, String message) {
    assertThatThrownBy(() -> source(options, "rowkey string")).hasMessageContaining(message);
  }

  @Test
  void aSinkWritesThroughItsViewAndNeverEmptiesTheTableBehindIt() throws Exception {
    service.createTable(table, "cf");
    String view = "authorized_view_id = eu\n";
    write(view, upstream("id string", "a string"), row("eu1", "v"));
    assertThatThrownBy(() -> write(view, upstream("id string"), row("us1")))
        .hasMessageContainingAll("CLOUD-03", "the view covers");
    assertThatThrownBy(() -> write(view + "data_save_mode = DROP_DATA", upstream("id string")))
        .hasMessageContaining("would empty the whole table");
    assertThat(cells()).isEqualTo(List.of("eu1 cf:a=v"));
  }
}
