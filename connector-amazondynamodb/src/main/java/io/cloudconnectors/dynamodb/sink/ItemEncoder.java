package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.StoreEncoder;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Turns the rows of a changelog into entries. */
final class ItemEncoder implements StoreEncoder {
  private static final int WRITE_UNIT_BYTES = 1024;

  private final ItemOutput out = new ItemOutput();
  private final String action;
  private final Items items;
  private final WriteForm form;

  /** If only the job names the key, and too narrowly, superseding would drop distinct items. */
  private final boolean keyIsCertain;

  /** An entry that removes its item. */
  static final class Delete extends Entry {
    Delete(ItemKey key, byte[] bytes, boolean supersedes) {
      super(key, bytes, 1, supersedes);
    }
  }

  ItemEncoder(TableAddress address, TableKeys keys, Items items, WriteForm form) {
    this.action = "write to " + address;
    this.items = items;
    this.form = form;
    this.keyIsCertain = keys.described();
  }

  @Override
  public Entry upsert(SeaTunnelRow row) {
    try {
      ItemKey key = items.key(row);
      byte[] bytes = out.capture(json -> form.writeUpsert(out, key, row));
      return new Entry(
          key, bytes, 1 + out.size() / WRITE_UNIT_BYTES, keyIsCertain && form.replaces());
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, items.showKey(row), e);
    }
  }

  @Override
  public Entry delete(SeaTunnelRow row) {
    try {
      return delete(items.key(row));
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, items.showKey(row), e);
    }
  }

  Entry delete(ItemKey key) {
    return new Delete(key, out.capture(json -> form.writeDelete(json, key)), keyIsCertain);
  }
}
