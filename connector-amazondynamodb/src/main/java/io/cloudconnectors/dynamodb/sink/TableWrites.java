package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.dynamodb.client.TableControl;
import lombok.Getter;

/** The encoder and the sender for a table as it is now. */
@Getter
final class TableWrites {
  private final TableKeys keys;
  private final ItemEncoder encoder;
  private final ItemSender sender;

  TableWrites(DynamoDbSinkSettings settings, TableControl control) {
    TableControl.Description description = control.describe();
    keys = TableKeys.of(description, settings);
    if (!keys.described()) {
      KeyProbe.check(control.wire(), settings, keys.names());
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
            control.wire(),
            settings,
            keys.names(),
            form,
            settings.capacity().writeUnits(description.table()));
  }
}
