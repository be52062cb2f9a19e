package io.cloudconnectors.dynamodb;

import io.cloudconnectors.core.contract.DamageProperties;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class DynamoDbDamageTest extends DamageProperties<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new DynamoDbSinkFactory();
  }

  @Override
  protected List<Mode> modes() {
    return List.of(
        new Mode(""),
        new Mode("write_mode = update"),
        new Mode("write_mode = insert"),
        new Mode("version_column = version"),
        new Mode(
            "item_column = item",
            Tables.of("items", "fields { id = string, item = string }", "id"),
            id ->
                Tables.row(
                    id,
                    """
                    {"id":{"S":"%s"},"version":{"N":"5000"},"deep":{"M":{"a":{"M":{"b":{"N":"1234567"}}}}}}\
                    """
                        .formatted(id))));
  }

  @Override
  protected Map<String, Object> options(String table, Mode mode) {
    return Tables.with(service.options(table), mode.options());
  }

  @Override
  protected String damage(String table, Mode mode, String id, Damage damage) {
    service
        .sdk()
        .updateItem(update ->
            update
                .tableName(table)
                .key(Map.of("id", AttributeValue.fromS(id)))
                .updateExpression(damage == Damage.DIGIT ? "SET deep.a.b = :n" : "SET version = :n")
                .expressionAttributeValues(
                    Map.of(
                        ":n", AttributeValue.fromN(damage == Damage.DIGIT ? "1234667" : "4000"))));
    return mode.options().contains("insert") ? "outranked" : "different";
  }
}
