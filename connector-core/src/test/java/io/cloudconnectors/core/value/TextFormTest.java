package io.cloudconnectors.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.BadValueException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormTest {
  private static Object parse(String type, String text) {
    return TextForm.of(FieldType.of(Tables.type(type))).parse(text);
  }

  @Provide
  Arbitrary<Values.Typed> typed() {
    return Values.typed().filter(typed -> typed.value() != null);
  }

  @Property(seed = "1", tries = 1_000)
  void everyValueReadsBackAsItWasWritten(@ForAll("typed") Values.Typed typed) {
    TextForm form = TextForm.of(FieldType.of(typed.type()));
    Object back = form.parse(form.format(typed.value()));
    assertThat(Values.comparable(back)).isEqualTo(Values.comparable(typed.value()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int            | ' +12 '                  | 12
          int            | 1.2e1                    | 12
          int            | 12.000                   | 12
          int            | -2147483648              | -2147483648
          tinyint        | -128                     | -128
          bigint         | 9223372036854775807      | 9223372036854775807
          bigint         | 1735689600000            | 1735689600000
          bigint         | 0e999999999              | 0
          decimal(4, 2)  | 19.99000                 | 19.99
          decimal(4, 2)  | 1e1                      | 10.00
          decimal(2, 2)  | 0                        | 0.00
          float          | 16777217                 | 1.6777216E7
          double         | .5                       | 0.5
          double         | -Infinity                | -Infinity
          boolean        | ' TRUE'                  | true
          boolean        | ' 1'                     | true
          boolean        | 0                        | false
          date           | 2024/1/2                 | 2024-01-02
          date           | 20240102                 | 2024-01-02
          date           | 2024-01-02T08:00+08:00   | 2024-01-02
          time           | 3:04                     | 03:04
          time           | 01:00:00+02              | 23:00
          timestamp      | 2024-01-02               | 2024-01-02T00:00
          timestamp      | ' 2024-01-02  03:04:05 ' | 2024-01-02T03:04:05
          timestamp      | 2015-09-15t19:58:22,947z | 2015-09-15T19:58:22.947
          timestamp      | 2024-01-01 03:04:05 +0530 | 2023-12-31T21:34:05
          timestamp      | 20240102T030405 UTC      | 2024-01-02T03:04:05
          timestamp      | 2024-07-01T12:00+02:00[Europe/Paris] | 2024-07-01T10:00
          timestamp      | 2024-01-02T03:04:05.1234567890 | 2024-01-02T03:04:05.123456789
          """)
  void otherSpellingsGiveTheSameValue(String type, String text, String expected) {
    assertThat(parse(type, text)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tinyint         | 128                  | out of range for TINYINT
          smallint        | -32769               | out of range for SMALLINT
          int             | 1735689600000        | out of range for INT
          bigint          | 9223372036854775808  | out of range for BIGINT
          bigint          | 1e999999999          | out of range for BIGINT
          int             | 19.99                | has a fraction
          int             | 1e-999999999         | has a fraction
          int             | ''                   | is not a number
          int             | -                    | is not a number
          int             | 1,234                | is not a number
          decimal(4, 2)   | 100                  | out of range for DECIMAL(4, 2)
          decimal(4, 2)   | 1.005                | more decimal places
          decimal(4, 2)   | 1e-999999999         | more decimal places
          float           | 1e39                 | out of range for FLOAT
          double          | 1e309                | out of range for DOUBLE
          double          | 1d                   | is not a number
          double          | 0x1p3                | is not a number
          boolean         | 2                    | neither true nor false
          date            | 01/02/2024           | a four-digit year first
          date            | 2023-02-29           | not a leap year
          date            | 2024-01-02T00:00+01  | has a time of day
          time            | 2024                 | is not a time
          timestamp       | 1735689600           | is not a date
          timestamp       | 2024-01-02 03:04 PM  | is not a date
          timestamp       | 2024-01-02T03:04:05.1234567891 | nanosecond
          map<int,int>    | {"1":1,"01":2}       | both the key
          map<string,int> | {"a":1.5}            | field a: 1.5 has a fraction
          array<int>      | [1,[2]]              | field [1]: the JSON value does not have the shape of INT
          array<int>      | [1] 2                | is not one ARRAY<INT>
          array<int>      | [1                   | is not valid JSON
          """)
  void whatWouldNotArriveExactlyIsRefusedWithItsCause(String type, String text, String cause) {
    assertThatThrownBy(() -> parse(type, text))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aHugeNumberIsRefusedWithoutBeingParsedOrShown() {
    assertThatThrownBy(() -> parse("decimal(38, 0)", "9".repeat(400_000)))
        .hasMessage("text of 400000 characters is too long to be a number");
  }

  @Test
  void nestedJsonInAStringKeepsItsDigits() {
    assertThat(parse("map<string,string>", "{\"a\":{\"n\":[0.10000000000000000000001]}}"))
        .isEqualTo(Map.of("a", "{\"n\":[0.10000000000000000000001]}"));
  }

  @Property(seed = "2")
  void textIsEncodedExactlyOrRefused(
      @ForAll List<@CharRange(from = '\uD7F0', to = '\uE010') Character> characters) {
    String text =
        "a\u00e9" + characters.stream().limit(2).map(String::valueOf).collect(Collectors.joining());
    if (UTF_8.newEncoder().canEncode(text)) {
      byte[] bytes = Utf8.encode(text);
      assertThat(Utf8.length(text)).isEqualTo(bytes.length);
      assertThat(Utf8.decode(bytes, 0, bytes.length)).isEqualTo(text);
    } else {
      assertThatThrownBy(() -> Utf8.encode(text)).isInstanceOf(BadValueException.class);
    }
  }

  @Test
  void bytesThatAreNotTextAreRefused() {
    assertThatThrownBy(() -> Utf8.decode(new byte[] {'a', (byte) 0xff}, 0, 2))
        .hasMessageContaining("not UTF-8");
  }
}
