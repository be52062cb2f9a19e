package io.cloudconnectors.bigtable.codec;

import static io.cloudconnectors.core.contract.Tables.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class KeysTest {
  private static List<KeyPart> parts(boolean binary, String... types) {
    List<KeyPart> parts = new ArrayList<>();
    for (String spelling : types) {
      FieldType type = FieldType.of(Tables.type(spelling));
      parts.add(
          new KeyPart(
              new Field("f" + parts.size(), type), parts.size(), binary && type.kind().isNumber()));
    }
    return parts;
  }

  private static KeyEncoder encoder(String delimiter, String... types) {
    return new KeyEncoder("write", parts(false, types), delimiter, false, null);
  }

  private static Object roundTrip(List<KeyPart> parts, String delimiter, Object... values) {
    Object[] read = new Object[values.length];
    new KeyDecoder(parts, delimiter)
        .decode(
            new KeyEncoder("write", parts, delimiter, false, null).encode(row(values)).bytes(),
            read);
    return Values.comparable(read);
  }

  @Test
  void partsAreJavasTextWithBytesRawAndNullsEmptyIfTheJobAsks() {
    RowKey key =
        new KeyEncoder(
                "write",
                parts(false, "int", "timestamp", "string", "bytes", "decimal(5, 2)"),
                "#",
                true,
                null)
            .encode(
                row(
                    42,
                    LocalDateTime.of(2024, 1, 1, 10, 0),
                    null,
                    new byte[] {-1},
                    new BigDecimal("1.50")));
    assertThat(new String(key.bytes(), ISO_8859_1)).isEqualTo("42#2024-01-01T10:00##ÿ#1.50");
  }

  @Provide
  Arbitrary<Values.Typed> scalars() {
    return Values.types(0)
        .flatMap(type -> Values.of(type).map(value -> new Values.Typed(type, value)))
        .filter(typed -> typed.value() != null);
  }

  @Property(tries = 500, seed = "1")
  void everyScalarSurvivesATextKey(@ForAll("scalars") Values.Typed typed) {
    List<KeyPart> parts = parts(false, "int");
    parts.add(new KeyPart(new Field("last", FieldType.of(typed.type())), 1, false));
    assertThat(roundTrip(parts, "#", 7, typed.value()))
        .isEqualTo(Values.comparable(row(7, typed.value())));
  }

  @Property(tries = 300, seed = "1")
  void binaryNumbersSurviveWhateverBytesTheyHold(
      @ForAll long first, @ForAll short second, @ForAll boolean delimited) {
    assertThat(
            roundTrip(
                parts(true, "bigint", "smallint", "string"),
                delimited ? "\0" : "",
                first,
                second,
                "a\0b"))
        .isEqualTo(List.of(first, second, "a\0b"));
  }

  @Test
  void anEmptyKeyNamesRowkeyColumn() {
    assertThatThrownBy(() -> encoder(null, "string").encode(row("")))
        .hasMessageContainingAll("empty", "rowkey_column");
    assertThatThrownBy(() -> encoder(null, "string", "string").encode(row("", "")))
        .hasMessageContainingAll("empty", "rowkey_column");
  }

  @Test
  void withoutADelimiterOnlyOnePartMayVaryInWidth() {
    KeyEncoder keys = encoder(null, "string", "string");
    assertThat(keys.encode(row("1", "23"))).hasToString("123");
    assertThat(keys.encode(row("2", "3456"))).hasToString("23456");
    assertThatThrownBy(() -> keys.encode(row("12", "3")))
        .hasMessageContainingAll("f0=12, f1=3", "rowkey_delimiter");
  }

  @Test
  void anEmptyDelimiterIsTakenAtItsWord() {
    KeyEncoder keys = encoder("", "string", "string");
    assertThat(keys.encode(row("1", "23"))).isEqualTo(keys.encode(row("12", "3")));
  }

  @Test
  void partsMayHoldTheDelimiterWhileKeysStayDistinct() {
    KeyEncoder keys = encoder("-", "date", "string");
    assertThat(keys.encode(row(LocalDate.of(2024, 1, 1), "a"))).hasToString("2024-01-01-a");
    assertThat(keys.encode(row(LocalDate.of(2024, 1, 2), "a-b"))).hasToString("2024-01-02-a-b");
  }

  @Provide
  Arbitrary<List<List<String>>> tuples() {
    return Arbitraries.strings().withChars("a#").ofMaxLength(2).list().ofSize(3).list().ofSize(30);
  }

  @Provide
  Arbitrary<String> delimiters() {
    return Arbitraries.of("#", "##", "a#a").injectNull(0.25);
  }

  @Property(tries = 2000, seed = "1")
  void differentRowsNeverGetOneKey(
      @ForAll("tuples") List<List<String>> tuples, @ForAll("delimiters") String delimiter) {
    KeyEncoder keys = encoder(delimiter, "string", "string", "string");
    Map<RowKey, List<String>> owners = new HashMap<>();
    for (List<String> tuple : tuples) {
      try {
        assertThat(owners.computeIfAbsent(keys.encode(row(tuple.toArray())), key -> tuple))
            .isEqualTo(tuple);
      } catch (ConnectorException refused) {
        assertThat(refused).hasMessageContaining("rowkey_");
      }
    }
  }

  @Test
  void aKeyWithTooFewPartsIsRefused() {
    KeyDecoder keys = new KeyDecoder(parts(false, "string", "string"), "#");
    assertThatThrownBy(() -> keys.decode(new byte[] {'a'}, new Object[2]))
        .hasMessageContainingAll("f0", "rowkey_delimiter");
  }
}
