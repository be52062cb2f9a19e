package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** How rows become items. Both methods throw {@link BadValueException}. */
interface Items {
  ItemKey key(SeaTunnelRow row);

  /** Writes the item as an object of attributes. */
  void write(ItemOutput out, SeaTunnelRow row) throws IOException;

  /** Returns as much of a bad row's key as can be told. */
  String showKey(SeaTunnelRow row);
}
