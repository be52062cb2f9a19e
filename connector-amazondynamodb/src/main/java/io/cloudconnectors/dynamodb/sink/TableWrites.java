package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.client.TableDefinition;
import java.util.List;
import lombok.Getter;

/** The encoder and the sender for a table as it is now. */
@Getter
final class TableWrites {
  private final TableKeys keys;
  private final ItemEncoder encoder;
  private final ItemSender sender;

  /** The indexes of upstream's fields that the key is made of. */
  private final List<Integer> keyFields;

  TableWrites(DynamoDbSinkSettings planned, TableClient client) {
    this(planned, client, client.describe());
  }

  TableWrites(DynamoDbSinkSettings planned, TableClient client, TableDefinition definition) {
    DynamoDbSinkSettings settings = planned.spelledFor(definition);
    keys = TableKeys.of(definition, settings);
    if (!keys.described()) {
      KeyProbe.check(client.wire(), settings, keys.names());
    }
    keyFields = settings.attributes().sourcesOf(keys.names());
    Integer column = settings.itemColumn();
    Items items =
        column == null
            ? new FieldItems(settings, keys)
            : new ColumnItems(settings.fields().get(column), column, keys.names());
    WriteForm form = form(settings, items, keys.names());
    encoder = new ItemEncoder(settings, keys, items, form);
    sender =
        new ItemSender(
            client.wire(), keys.names(), form, settings.capacity().writeUnits(definition.table()));
  }

  private static WriteForm form(DynamoDbSinkSettings settings, Items items, List<String> keyNames) {
    if (settings.writeMode() == DynamoDbSinkSettings.WriteMode.UPDATE) {
      return new SingleUpdates(settings, (FieldItems) items, keyNames);
    }
    Condition condition = Condition.of(settings, keyNames);
    return condition == null
        ? new BatchWrites(settings, items, keyNames)
        : new SingleWrites(settings.address().table(), items, keyNames, condition);
  }
}
