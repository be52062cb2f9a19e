package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import lombok.Value;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Updates that keep an item's other attributes. */
final class SingleUpdates extends SingleWrites {
  private static final int MAX_EXPRESSION_BYTES = 4096;

  private final Set<Integer> skipsNull;
  private final FieldItems items;

  private final List<Attribute> attributes = new ArrayList<>();

  /** A field that is no key. Only its aliases stand in the expression. */
  @Value
  private static class Attribute {
    int field;
    String name;
    String nameAlias;
    SerializedString valueAlias;
    String assignment;
  }

  SingleUpdates(DynamoDbSinkSettings settings, FieldItems items, List<String> keyNames) {
    super(settings.address().table(), items, keyNames, Condition.of(settings, keyNames));
    this.skipsNull = new HashSet<>(settings.skipsNull());
    this.items = items;

    List<String> names = Field.names(settings.fields());
    for (int field = 0; field < names.size(); field++) {
      if (!keyNames.contains(names.get(field))) {
        String alias = Integer.toString(attributes.size(), Character.MAX_RADIX);
        attributes.add(
            new Attribute(
                field,
                names.get(field),
                "#" + alias,
                new SerializedString(":" + alias),
                "#" + alias + "=:" + alias));
      }
    }
    if (expression(attributes, attributes.subList(0, Math.min(1, attributes.size()))).length()
        > MAX_EXPRESSION_BYTES) {
      throw ConnectorException.invalidJob(
          "The "
              + names.size()
              + " fields do not fit DynamoDB's 4 KB update expression; write fewer, or set write_mode = put");
    }
  }

  @Override
  public void writeUpsert(ItemOutput out, ItemKey key, SeaTunnelRow row) throws IOException {
    items.checkIndexKeys(row);
    List<Attribute> set = new ArrayList<>();
    List<Attribute> removed = new ArrayList<>();
    for (Attribute attribute : attributes) {
      Object value = row.getField(attribute.field());
      if (!items.leavesOut(attribute.field(), value)) {
        set.add(attribute);
      } else if (value != null
          || !skipsNull.contains(attribute.field())
          || row.getRowKind() == RowKind.UPDATE_AFTER) {
        removed.add(attribute);
      }
    }
    JsonGenerator json = out.json();
    Condition condition = condition();
    begin(json, key);
    if (condition != null) {
      condition.writeExpression(json);
    }
    if (!set.isEmpty() || condition != null) {
      json.writeObjectFieldStart("ExpressionAttributeValues");
      for (Attribute attribute : set) {
        items
            .member(attribute.field())
            .writeAs(attribute.valueAlias(), out, row.getField(attribute.field()));
      }
      if (condition != null) {
        condition.writeValue(out, row);
      }
      json.writeEndObject();
    }
    if (!set.isEmpty() || !removed.isEmpty()) {
      json.writeStringField("UpdateExpression", expression(set, removed));
      json.writeObjectFieldStart("ExpressionAttributeNames");
      set.addAll(removed);
      for (Attribute attribute : set) {
        json.writeStringField(attribute.nameAlias(), attribute.name());
      }
      if (condition != null) {
        condition.writeName(json);
      }
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  private static String expression(List<Attribute> set, List<Attribute> removed) {
    StringJoiner assignments = new StringJoiner(",", "SET ", " ").setEmptyValue("");
    StringJoiner removals = new StringJoiner(",", "REMOVE ", "").setEmptyValue("");
    set.forEach(attribute -> assignments.add(attribute.assignment()));
    removed.forEach(attribute -> removals.add(attribute.nameAlias()));
    return (assignments.toString() + removals).trim();
  }

  @Override
  String upsertOperation() {
    return "UpdateItem";
  }
}
