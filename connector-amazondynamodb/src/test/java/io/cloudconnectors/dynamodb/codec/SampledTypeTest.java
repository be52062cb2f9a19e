package io.cloudconnectors.dynamodb.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

class SampledTypeTest {
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-7",
          "0.5",
          "1E-130",
          "9.9E+125",
          "9223372036854775808",
          "123456789012345678901234567890.12345678");

  @Property(tries = 300, seed = "1")
  void everySampledItemFitsTheSchemaThatItGives(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<byte[]> items = new ArrayList<>();
    SampledType sample = new SampledType();
    for (int count = 1 + random.nextInt(4); count > 0; count--) {
      byte[] item =
          Reply.JSON.writeValueAsBytes(
              members(random, 3).set("id", Reply.JSON.createObjectNode().put("S", "k")));
      sample.addItem(Json.parserAt(item, 0));
      items.add(item);
    }
    String schema = "fields = " + Reply.JSON.writeValueAsString(sample.attributes());
    List<Field> fields = FieldType.of(Tables.of("sampled", schema).getSeaTunnelRowType()).fields();
    for (byte[] item : items) {
      SeaTunnelRow row = ItemReaders.inferred(fields).read(Json.parserAt(item, 0), item);
      JsonNode attributes = Reply.JSON.readTree(item);
      for (int i = 0; i < fields.size(); i++) {
        JsonNode attribute = attributes.path(fields.get(i).name());
        assertThat(row.getField(i) == null)
            .isEqualTo(attribute.isMissingNode() || attribute.has("NULL"));
        if (attribute.has("N")) {
          assertThat(new BigDecimal(row.getField(i).toString()))
              .isEqualByComparingTo(attribute.get("N").asText());
        }
      }
    }
  }

  private static ObjectNode members(Random random, int depth) {
    ObjectNode members = Reply.JSON.createObjectNode();
    for (int count = random.nextInt(4); count > 0; count--) {
      members.set("a" + random.nextInt(3), attribute(random, depth));
    }
    return members;
  }

  private static ObjectNode attribute(Random random, int depth) {
    ObjectNode attribute = Reply.JSON.createObjectNode();
    String number = NUMBERS.get(random.nextInt(NUMBERS.size()));
    switch (random.nextInt(depth == 0 ? 8 : 12)) {
      case 0 -> attribute.put("S", number);
      case 1 -> attribute.put("B", "AAE=");
      case 2 -> attribute.put("BOOL", true);
      case 3 -> attribute.put("NULL", true);
      case 4 -> attribute.putArray("NS").add(number);
      case 5, 6, 7 -> attribute.put("N", number);
      case 8, 9 ->
          attribute
              .putArray("L")
              .add(attribute(random, depth - 1))
              .add(attribute(random, depth - 1));
      default -> attribute.set("M", members(random, depth - 1));
    }
    return attribute;
  }
}
