package io.cloudconnectors.bigtable.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.bigtable.BigtableTest;
import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.Tables;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells that a job would read as another value than the one that was stored. */
class MisreadCellsTest extends BigtableTest {
  @BeforeEach
  void createTable() {
    service.createTable(table, "cf");
  }

  @ParameterizedTest
  @CsvSource({
    "int, 1234",
    "bigint, -1234567",
    "float, 1.25",
    "double, 1.500000",
    "smallint, 12",
    "tinyint, 1"
  })
  void numbersThatAreAllTextAreRefusedUnlessTheJobSaysWhichTheyAre(String type, String text)
      throws Exception {
    put("a", "cf:other", 1000, "x");
    put("b", "cf:n", 1000, text);

    assertThatThrownBy(() -> source("", "rowkey string", "cf:n " + type))
        .hasMessageContainingAll("field cf:n", text, "cell_encoding");
    assertThatThrownBy(() -> source("start_rowkey = b, text_columns = []", "cf:n " + type))
        .hasMessageContaining("cell_encoding");
    assertThat(read("cell_encoding = binary, text_columns = []", "cf:n " + type)).hasSize(2);
    assertThat(read("text_columns = [\"cf:n\"]", "cf:n " + type)).hasSize(2);
  }

  @Test
  void theSampleIsOfTheRowsAndTimesThatTheJobReads() throws Exception {
    write("", upstream("id string", "n int"), Tables.row("customer", 7));
    put("order", "cf:n", 1000, "1234");
    assertThatThrownBy(() -> source("rowkey_regex = \"o.*\"", "cf:n int"))
        .hasMessageContaining("cell_encoding");
    assertThatThrownBy(() -> source("end_timestamp = 2000", "cf:n int"))
        .hasMessageContaining("cell_encoding");
  }

  @Test
  void soAreTheValuesOfAMap() {
    put("a", "cf:n", 1000, "1234");
    assertThatThrownBy(() -> source("", "cf map<string, int>"))
        .hasMessageContaining("cell_encoding");
  }

  @Test
  void binaryNumbersPassThoughOneOfThemSpellsDigits() throws Exception {
    write("", upstream("id string", "n int"), Tables.row("a", 825373492), Tables.row("b", 7));
    assertThat(read("", "cf:n int")).containsExactlyInAnyOrder(values(825373492), values(7));
  }

  @Test
  void aBooleanIsOneOfThreeBytesOrAsTextAlsoADigit() throws Exception {
    write(
        "",
        upstream("id string", "flag tinyint"),
        Tables.row("a", (byte) 0),
        Tables.row("b", (byte) 1),
        Tables.row("c", (byte) 0xFF));
    assertThat(read("", "rowkey string", "cf:flag boolean"))
        .containsExactlyInAnyOrder(values("a", false), values("b", true), values("c", true));

    put("d", "cf:text", 1000, "0");
    put("e", "cf:text", 1000, "1");
    assertThatThrownBy(() -> read("end_rowkey = e", "cf:text boolean"))
        .hasMessageContainingAll("key d, field cf:text", "cell_encoding");
    assertThat(read("start_rowkey = d, cell_encoding = text", "rowkey string", "cf:text boolean"))
        .containsExactlyInAnyOrder(values("d", false), values("e", true));
  }

  @Test
  void aQualifierInAnotherLetterCaseFailsUnlessTheFieldHasItsOwnCell() throws Exception {
    put("a", "cf:first", 1000, "the cell that keeps the row");
    put("a", "cf:qty", 1000, "lower");
    assertThatThrownBy(() -> read("", "cf:Qty string"))
        .hasMessageContaining("field cf:Qty: the stored name is \"cf:qty\"");
    assertThatThrownBy(() -> read("", "cf { QTY = string }"))
        .hasMessageContaining("field cf.QTY: the stored name is \"cf:qty\"");
    assertThat(read("", "cf:Qty string", "cf:qty string")).containsExactly(values(null, "lower"));

    put("a", "cf:Qty", 1000, "own");
    assertThat(read("", "cf:Qty string")).containsExactly(values("own"));
  }

  @Test
  void jsonThatIsNestedTooDeeplyIsABadRow(@TempDir Path letters) throws Exception {
    put("a", "cf:m", 1000, "{\"x\":" + "[".repeat(2000) + "]".repeat(2000) + "}");
    assertThat(read(Letters.options(letters), "cf:m map<string, string>")).isEmpty();
    assertThat(Letters.in(letters))
        .singleElement()
        .asString()
        .contains("key a, field cf:m", "nested deeper");
  }
}
