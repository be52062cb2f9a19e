package io.cloudconnectors.bigtable.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.FieldType;
import java.nio.ByteBuffer;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellFormTest {
  private static CellForm form(String type) {
    return CellForm.of(FieldType.of(Tables.type(type)));
  }

  @Provide
  Arbitrary<Values.Typed> values() {
    return Values.typed().filter(typed -> typed.value() != null);
  }

  @Property(tries = 1000, seed = "1")
  void everyValueSurvivesItsCell(@ForAll("values") Values.Typed typed) {
    CellForm form = CellForm.of(FieldType.of(typed.type()));
    byte[] cell = form.encode(typed.value());
    byte[] amongOthers =
        ByteBuffer.allocate(cell.length + 4).putShort((short) -1).put(cell).array();
    assertThat(Values.comparable(form.decode(amongOthers, 2, cell.length)))
        .isEqualTo(Values.comparable(typed.value()));
  }

  @Test
  void numbersThatAreNotFiniteSurvive() {
    CellForm form = form("double");
    for (double value : new double[] {Double.NaN, Double.NEGATIVE_INFINITY, -0d}) {
      assertThat(form.decode(form.encode(value), 0, 8)).isEqualTo(value);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int | 12345678 | 8 bytes, but INT takes 4",
        "bigint | 42 | 2 bytes, but BIGINT takes 8",
        "boolean | true | 4 bytes",
        "date | 31/01/2024 | not a date",
        "decimal(3, 1) | 1.25 | 1.25",
        "array<int> | [1, | JSON"
      })
  void aCellOfTheWrongWidthOrFormIsRefused(String type, String cell, String reason) {
    assertThatThrownBy(() -> form(type).decode(cell.getBytes(UTF_8), 0, cell.length()))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(reason);
  }
}
