package io.cloudconnectors.dynamodb;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A vector index takes a list of numbers. SeaTunnel holds a FLOAT_VECTOR as big-endian floats. */
class VectorsTest extends DynamoDbTest {
  private static final String FIELDS = "id = string, v = float_vector";

  private static ByteBuffer vector(float... numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * numbers.length);
    bytes.asFloatBuffer().put(numbers);
    return bytes;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"'' | 0x3dcccccdc0000000", "vector_format = List | [0.1, -2]"})
  void aVectorIsStoredInTheChosenFormAndReadFromEither(String options, String stored)
      throws Exception {
    String table = newTable("id S");

    write(table, options, FIELDS, row("a", vector(0.1f, -2)));

    assertThat(service.dump(table).getFirst()).containsEntry("v", stored);
    assertThat(read(table, "", FIELDS).getFirst().getField(1)).isEqualTo(vector(0.1f, -2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"NULL\":true}", "{\"S\":\"x\"}", "{\"N\":\"1e50\"}"})
  void aListWithAnythingButFloatsIsABadRow(String member) {
    String table = newTable("id S");
    service.put(table, "{\"id\":{\"S\":\"a\"},\"v\":{\"L\":[{\"N\":\"1\"}," + member + "]}}");

    assertThatThrownBy(() -> read(table, "", FIELDS)).hasMessageContaining("key (a), field v[1]");
  }

  @Test
  void whatIsNoListOfFloatsIsNotWrittenAsOne() {
    String table = newTable("id S");
    String list = "vector_format = list";

    assertThatThrownBy(() -> write(table, list, FIELDS, row("a", ByteBuffer.allocate(5))))
        .hasMessageContaining("field v: 5 bytes");
    assertThatThrownBy(() -> write(table, list, FIELDS, row("a", vector(1, Float.NaN))))
        .hasMessageContaining("field v[1]");
    assertThatThrownBy(() -> write(table, list, "id = string, v = binary_vector"))
        .hasMessageContainingAll("vector_format", "FLOAT_VECTOR");
    assertThat(service.items(table)).isEmpty();
  }
}
