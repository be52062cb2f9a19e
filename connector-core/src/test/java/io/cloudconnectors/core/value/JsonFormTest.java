package io.cloudconnectors.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.BadValueException;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormTest {
  private static Object parse(String type, String text) {
    return JsonForm.of(FieldType.of(Tables.type(type))).parse(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"map<string, string>", "{ b = int }", "{ a = string }"})
  void jsonThatIsNestedTooDeeplyIsABadValue(String type) {
    assertThatThrownBy(() -> parse(type, "{\"a\":" + "[".repeat(5000) + "]".repeat(5000) + "}"))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining("nested deeper than 1,000 levels");
  }

  @Test
  void malformedJsonInsideAMemberThatIsKeptAsTextIsABadValue() {
    assertThatThrownBy(() -> parse("map<string, string>", "{\"a\":[1,}"))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining("is not valid JSON");
  }

  @Test
  void aMemberInAnotherLetterCaseIsRefusedUnlessTheFieldHasItsOwn() {
    assertThatThrownBy(() -> parse("{ Qty = int }", "{\"qty\":1}"))
        .hasMessageContaining("field Qty: the stored name is \"qty\"");
    assertThat(((SeaTunnelRow) parse("{ Qty = int }", "{\"qty\":1,\"Qty\":2}")).getFields())
        .containsExactly(2);
  }
}
