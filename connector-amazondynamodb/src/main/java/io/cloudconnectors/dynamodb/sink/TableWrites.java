package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.client.TableDefinition;
import lombok.Getter;

/** The encoder and the sender for a table as it is now. */
@Getter
final class TableWrites {
  private final TableKeys keys;
  private final ItemEncoder encoder;
  private final ItemSender sender;

  TableWrites(DynamoDbSinkSettings settings, TableClient client) {
    TableDefinition definition = client.describe();
    keys = TableKeys.of(definition, settings);
    if (!keys.described()) {
      KeyProbe.check(client.wire(), settings, keys.names());
    }
    Integer column = settings.itemColumn();
    Items items =
        column == null
            ? new FieldItems(settings, keys)
            : new ColumnItems(settings.fields().get(column), column, keys.names());
    WriteForm form =
        settings.writeMode() == DynamoDbSinkSettings.WriteMode.UPDATE
            ? new SingleUpdates(settings, (FieldItems) items, keys.names())
            : new BatchWrites(settings, items, keys.names());
    encoder = new ItemEncoder(settings.address(), keys, items, form);
    sender =
        new ItemSender(
            client.wire(), keys.names(), form, settings.capacity().writeUnits(definition.table()));
  }
}
