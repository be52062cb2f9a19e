package io.cloudconnectors.datahub.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.proto.ProtoReader;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TextForm;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each pair of types, from a value in its text form to the text on the wire and the reverse. */
class ValueConversionTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  private static FieldType type(String name) {
    return FieldType.of(Tables.type(name));
  }

  private static String write(String from, Object value, DataHubType to) {
    RecordOutput out = new RecordOutput(0);
    ValueWriters.of(type(from), to, NEW_YORK).write(value, out);
    ProtoReader in = new ProtoReader(out.copy(), 0);
    in.tag();
    in.enter();
    in.tag();
    return in.text();
  }

  private static String writeText(String from, String text, DataHubType to) {
    return write(from, TextForm.of(type(from)).parse(text), to);
  }

  private static Object read(DataHubType from, String wire, String to) {
    byte[] bytes = ("##" + wire + "#").getBytes(UTF_8);
    return ValueReaders.of(from, type(to), NEW_YORK).read(bytes, 2, bytes.length - 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TINYINT       | -128                       | BIGINT    | -128
          BIGINT        | -9223372036854775807       | BIGINT    | -9223372036854775807
          BIGINT        | 127                        | TINYINT   | 127
          BIGINT        | -9223372036854775808       | DECIMAL   | -9223372036854775808
          BIGINT        | 1152921504606846976        | DOUBLE    | 1.152921504606847E18
          BIGINT        | -1                         | TIMESTAMP | -1
          INT           | 16777216                   | FLOAT     | 1.6777216E7
          DOUBLE        | 12                         | SMALLINT  | 12
          DOUBLE        | 0.1                        | FLOAT     | 0.1
          DOUBLE        | -0.0                       | FLOAT     | -0.0
          DOUBLE        | NaN                        | FLOAT     | NaN
          DOUBLE        | 1e21                       | DECIMAL   | 1000000000000000000000
          FLOAT         | 0.1                        | DOUBLE    | 0.1
          DECIMAL(9, 8) | 0.00000001                 | DECIMAL   | 0.00000001
          DECIMAL(5, 2) | 3                          | INTEGER   | 3
          DECIMAL(5, 2) | 19.99                      | DOUBLE    | 19.99
          BOOLEAN       | true                       | TINYINT   | 1
          STRING        | ' TRUE '                   | BOOLEAN   | true
          STRING        | ' +12.0 '                  | INTEGER   | 12
          STRING        | 1970/1/1 00:00:01          | TIMESTAMP | 18001000000
          STRING        | 1970-01-01T00:00:01Z       | TIMESTAMP | 1000000
          STRING        | {"a": [1]}                 | JSON      | {"a": [1]}
          TIMESTAMP     | 1969-12-31T18:59:59.9999999| TIMESTAMP | -1
          TIMESTAMP     | 2024-03-10T02:30:00.5      | STRING    | 2024-03-10T02:30:00.500
          DATE          | 1970-01-01                 | TIMESTAMP | 18000000000
          DATE          | 2024-02-29                 | STRING    | 2024-02-29
          DATE          | 2024-02-29                 | JSON      | "2024-02-29"
          TIME          | 13:45:01                   | STRING    | 13:45:01
          BYTES         | AP8=                       | STRING    | AP8=
          ARRAY<INT>    | [1, null]                  | STRING    | [1,null]
          MAP<INT, DATE>| {"1": "2024-01-31"}        | JSON      | {"1":"2024-01-31"}
          """)
  void aValueIsWrittenExactly(String from, String text, DataHubType to, String wire) {
    assertThat(writeText(from, text, to)).isEqualTo(wire);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT            | 128                   | TINYINT   | out of range
          BIGINT         | 2147483648            | INTEGER   | out of range
          BIGINT         | -9223372036854775808  | BIGINT    | write it to a DECIMAL
          BIGINT         | 9007199254740993      | DOUBLE    | does not fit DOUBLE
          BIGINT         | 9223372036854775807   | TIMESTAMP | outside DataHub's TIMESTAMP
          INT            | 16777217              | FLOAT     | does not fit FLOAT
          DOUBLE         | 1.5                   | BIGINT    | has a fraction
          DOUBLE         | 0.123456789012        | FLOAT     | does not fit FLOAT
          DOUBLE         | 1e300                 | FLOAT     | does not fit FLOAT
          DOUBLE         | NaN                   | DECIMAL   | is not a number
          DECIMAL(22, 21)| 0.100000000000000000001 | DOUBLE  | does not fit DOUBLE
          STRING         | 1e999999999           | DECIMAL   | too many digits
          STRING         | yes                   | BOOLEAN   | neither true nor false
          STRING         | {"a":                 | JSON      | not valid JSON
          STRING         | 1 2                   | JSON      | not one JSON value
          STRING         | ''                    | JSON      | not one JSON value
          TIMESTAMP      | 2024-03-10T02:30      | TIMESTAMP | does not exist in America/New_York
          TIMESTAMP      | +10000-01-01T00:00    | TIMESTAMP | outside DataHub's TIMESTAMP
          """)
  void aValueThatWouldChangeIsNotWritten(String from, String text, DataHubType to, String why) {
    assertThatThrownBy(() -> writeText(from, text, to))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(why);
  }

  @Test
  void aValueOfAnotherTypeThanItsSchemaSaysIsNotCutOrRounded() {
    assertThat(write("BIGINT", 2.0, DataHubType.BIGINT)).isEqualTo("2");
    assertThatThrownBy(() -> write("BIGINT", 1.5, DataHubType.BIGINT))
        .hasMessageContaining("has a fraction");
    assertThatThrownBy(() -> write("FLOAT", 0.123456789012, DataHubType.FLOAT))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> write("DOUBLE", Long.MAX_VALUE, DataHubType.DOUBLE))
        .hasMessageContaining("does not fit");
  }

  @Test
  void textMayTakeTwoMegabytesAndNoMore() {
    String most = "é".repeat(1 << 20);

    assertThat(write("STRING", most, DataHubType.STRING)).isEqualTo(most);
    assertThatThrownBy(() -> write("STRING", most + "x", DataHubType.STRING))
        .hasMessageContaining("2097153 bytes");
    assertThatThrownBy(() -> write("STRING", "\ud800", DataHubType.STRING))
        .hasMessageContaining("surrogate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BIGINT    | 127              | TINYINT       | 127
          TINYINT   | 1                | BOOLEAN       | true
          DOUBLE    | 1.5E2            | INT           | 150
          DOUBLE    | -Infinity        | DOUBLE        | -Infinity
          DECIMAL   | 1.5              | DECIMAL(4, 2) | 1.5
          DECIMAL   | 1.5000           | DECIMAL(4, 2) | 1.50
          DECIMAL   | 1.50             | STRING        | 1.50
          BOOLEAN   | True             | BOOLEAN       | true
          TIMESTAMP | -1               | TIMESTAMP     | 1969-12-31T18:59:59.999999
          TIMESTAMP | -1               | BIGINT        | -1
          TIMESTAMP | 1000000          | STRING        | 1969-12-31T19:00:01-05:00
          TIMESTAMP | 18000000000      | DATE          | 1970-01-01
          STRING    | 2024-03-10 02:30 | TIMESTAMP     | 2024-03-10T02:30
          STRING    | 2024-01-31T12:00Z| TIMESTAMP     | 2024-01-31T07:00
          STRING    | ' 12 '           | BIGINT        | 12
          STRING    | AP8=             | BYTES         | AP8=
          STRING    | [1, 2]           | ARRAY<INT>    | [1,2]
          JSON      | "2024-02-29"     | DATE          | 2024-02-29
          JSON      | {"a": 1}         | STRING        | {"a": 1}
          """)
  void aValueIsReadExactly(DataHubType from, String wire, String to, String text) {
    assertThat(TextForm.of(type(to)).format(read(from, wire, to))).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BIGINT    | 128   | TINYINT       | out of range
          TINYINT   | 2     | BOOLEAN       | neither 0 nor 1
          DECIMAL   | 1.555 | DECIMAL(4, 2) | more decimal places
          TIMESTAMP | 1     | DATE          | time of day
          STRING    | ''    | INT           | is not a number
          STRING    | é1    | INT           | "é1" is not a number
          """)
  void aValueThatWouldChangeIsNotRead(DataHubType from, String wire, String to, String why) {
    assertThatThrownBy(() -> read(from, wire, to))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(why);
  }
}
