package io.cloudconnectors.dynamodb.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttributeCodecTest {
  private static byte[] write(SeaTunnelDataType<?> type, Object value) {
    ItemOutput out = new ItemOutput();
    AttributeWriter.Member member = new AttributeWriter.Member(new Field("f", FieldType.of(type)));
    return out.capture(json -> {
      json.writeStartObject();
      member.write(out, value);
      json.writeEndObject();
    });
  }

  private static Object read(SeaTunnelDataType<?> type, byte[] item) throws IOException {
    try (JsonParser json = Json.FACTORY.createParser(item)) {
      json.nextToken();
      Object value =
          new AttributeReader.Members(List.of(new Field("f", FieldType.of(type))))
              .read(json)
              .getField(0);
      assertThat(json.nextToken()).isNull();
      return value;
    }
  }

  private static Object read(String type, String attribute) throws IOException {
    return read(
        Tables.type(type),
        ("{\"other\":{\"M\":{\"f\":{\"S\":\"\"}}},\"f\":" + attribute + "}").getBytes(UTF_8));
  }

  @Provide
  Arbitrary<Values.Typed> typed() {
    return Values.typed();
  }

  @Property(seed = "1", tries = 1_000)
  void everyValueReadsBackAsItWasWritten(@ForAll("typed") Values.Typed typed) throws IOException {
    assertThat(Values.comparable(read(typed.type(), write(typed.type(), typed.value()))))
        .isEqualTo(Values.comparable(typed.value()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          string          | {"N":"12345678901234567890123456789012345678"} | 12345678901234567890123456789012345678
          string          | {"BOOL":true}                 | true
          string          | {"B":"AAE="}                  | AAE=
          string          | {"NS":["1","0.10"]}           | [1,0.10]
          string          | {"M":{"a":{"L":[{"NULL":true},{"S":"x"},{"BOOL":false},{"SS":["y"]}]}}} | {"a":[null,"x",false,["y"]]}
          string          | {"NULL":true}                 | null
          int             | {"S":" 1e2 "}                 | 100
          tinyint         | {"S":"7"}                     | 7
          decimal(4, 2)   | {"N":"19.9"}                  | 19.90
          boolean         | {"S":"False"}                 | false
          timestamp       | {"S":"2015-09-15T19:58:22.947Z"} | 2015-09-15T19:58:22.947
          timestamp       | {"S":"2024-01-02 03:04:05+01:00"} | 2024-01-02T02:04:05
          array<string>   | {"SS":["a","b"]}              | [a, b]
          array<string>   | {"BS":["AAE="]}               | [AAE=]
          array<bigint>   | {"NS":["1735689600000"]}      | [1735689600000]
          array<int>      | {"L":[{"N":"1"},{"NULL":true}]} | [1, null]
          """)
  void attributesConvertWhereNothingIsLost(String type, String attribute, String expected)
      throws IOException {
    assertThat(String.valueOf(Values.comparable(read(type, attribute)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int             | {"N":"1735689600000"}         | field f: 1735689600000 is out of range for INT
          bigint          | {"N":"19.99"}                 | field f: 19.99 has a fraction
          double          | {"S":"NaN"}                   | field f: "NaN" is not a number
          int             | {"BOOL":true}                 | field f: a boolean (BOOL) cannot be read as INT
          bytes           | {"S":"x"}                     | field f: a string (S) cannot be read as BYTES
          timestamp       | {"N":"1735689600"}            | field f: a number (N) cannot be read as TIMESTAMP
          array<int>      | {"M":{}}                      | field f: a map (M) cannot be read as ARRAY<INT>
          map<string,array<int>> | {"M":{"k":{"NS":["1","1.5"]}}} | field f.k[1]: 1.5 has a fraction
          """)
  void otherAttributesAreRefusedWithFieldAndCause(String type, String attribute, String message) {
    assertThatThrownBy(() -> read(type, attribute))
        .isInstanceOf(BadValueException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void numbersThatDynamoDbCannotHoldAreRefused() {
    SeaTunnelDataType<?> decimal = Tables.type("decimal(60, 0)");
    for (double value : new double[] {Double.NaN, Double.NEGATIVE_INFINITY, 1e126, 9e-131}) {
      assertThatThrownBy(() -> write(BasicType.DOUBLE_TYPE, value))
          .hasMessageContaining("outside DynamoDB's numbers");
    }
    assertThatThrownBy(() -> write(decimal, new BigDecimal("1".repeat(39))))
        .hasMessageContaining("38 digits");
    assertThat(new String(write(decimal, new BigDecimal("1" + "0".repeat(50))), UTF_8))
        .isEqualTo("{\"f\":{\"N\":\"1E+50\"}}");
    assertThat(new String(write(BasicType.DOUBLE_TYPE, 1e-130), UTF_8))
        .isEqualTo("{\"f\":{\"N\":\"1.0E-130\"}}");
  }

  @Test
  void aValueOfAnotherClassThanTheSchemaSaysIsNotCutToFit() {
    assertThatThrownBy(() -> write(BasicType.INT_TYPE, 1.5))
        .hasMessage("field f: the schema says INT, but upstream sent a Double");
  }

  @Test
  void nestingEndsAtThirtyTwoLevels() throws IOException {
    SeaTunnelDataType<?> type = BasicType.INT_TYPE;
    Object value = 1;
    for (int level = 1; level < 32; level++) {
      type = Values.rowOf(List.of(type));
      value = Tables.row(value);
    }
    assertThat(read(type, write(type, value))).isEqualTo(value);
    SeaTunnelRowType deeper = Values.rowOf(List.of(type));
    SeaTunnelRow deeperValue = Tables.row(value);
    assertThatThrownBy(() -> write(deeper, deeperValue)).hasMessageContaining("32 levels");
  }

  @Test
  void longTextIsEscapedToo() throws IOException {
    String text = "plain é 😀 \" \\ \n \0".repeat(5_000);
    assertThat(read(BasicType.STRING_TYPE, write(BasicType.STRING_TYPE, text))).isEqualTo(text);
  }

  @Test
  void vectorsAreBinaries() throws IOException {
    ByteBuffer vector = ByteBuffer.allocate(4).putFloat(1.5f);
    SeaTunnelDataType<?> type = Tables.type("float_vector");
    assertThat(read(type, write(type, vector))).isEqualTo(vector.rewind());
  }
}
