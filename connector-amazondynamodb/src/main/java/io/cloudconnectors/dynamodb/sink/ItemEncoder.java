package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.StoreEncoder;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a changelog into entries. */
final class ItemEncoder implements StoreEncoder {
  private static final int WRITE_UNIT_BYTES = 1024;

  private final ItemOutput out = new ItemOutput();
  private final String action;
  private final Items items;
  private final WriteForm form;
  private final UnaryOperator<SeaTunnelRow> completer;
  private final Function<SeaTunnelRow, String> shownKey;

  /** If only the job names the key, and too narrowly, superseding would drop distinct items. */
  private final boolean keyIsCertain;

  /** An entry that removes its item. */
  static final class Delete extends Entry {
    Delete(ItemKey key, byte[] bytes, boolean supersedes) {
      super(key, bytes, 1, supersedes);
    }
  }

  ItemEncoder(DynamoDbSinkSettings settings, TableKeys keys, Items items, WriteForm form) {
    this.action = "write to " + settings.address();
    ItemFields fields = settings.attributes();
    this.completer = fields.completer(keys.names());
    this.shownKey =
        fields.templated().isEmpty() ? items::showKey : row -> fields.showKey(row, keys.names());
    this.items = items;
    this.form = form;
    this.keyIsCertain = keys.described();
  }

  @Override
  public Entry upsert(SeaTunnelRow row) {
    try {
      SeaTunnelRow whole = completer.apply(row);
      ItemKey key = items.key(whole);
      byte[] bytes = out.capture(json -> form.writeUpsert(out, key, whole));
      return new Entry(
          key, bytes, 1 + out.size() / WRITE_UNIT_BYTES, keyIsCertain && form.replaces());
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, shownKey.apply(row), e);
    }
  }

  @Override
  public Entry delete(SeaTunnelRow row) {
    try {
      return delete(items.key(completer.apply(row)), row);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, shownKey.apply(row), e);
    }
  }

  Entry delete(ItemKey key, @Nullable SeaTunnelRow row) {
    return new Delete(
        key,
        out.capture(json -> form.writeDelete(out, key, row)),
        keyIsCertain && !form.isConditional());
  }
}
