package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * One reply to a Scan or Query, walked item by item without building a tree. Keys are DynamoDB
 * JSON.
 */
public final class ItemPage {
  private final byte[] bytes;
  private final List<String> keyNames;

  /**
   * It stands at an item's first token after {@link #nextItem}; the caller reads on to its last.
   */
  @Getter private final JsonParser json;

  /** Where the next page starts; null after the last. This is known once the items have run out. */
  @Getter private byte @Nullable [] lastKey;

  /** This is known once the items have run out, as is how many were looked at before any filter. */
  @Getter private double consumedUnits;

  @Getter private int scanned;

  private int itemDepth;
  private boolean inItems;
  private boolean sawItems;
  private int itemStart;

  ItemPage(byte[] bytes, List<String> keyNames) throws IOException {
    this.bytes = bytes;
    this.keyNames = keyNames;
    this.json = Json.FACTORY.createParser(bytes);
    json.nextToken();
  }

  public boolean nextItem() throws IOException {
    while (!inItems || json.nextToken() == JsonToken.END_ARRAY) {
      inItems = findItems();
      if (!inItems) {
        json.close();
        return false;
      }
    }
    itemStart = offset();
    itemDepth = Json.depth(json);
    return true;
  }

  /** Reads the reply's other members, which may stand on either side of the items. */
  private boolean findItems() throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      if (name.equals("Items") && value == JsonToken.START_ARRAY) {
        sawItems = true;
        return true;
      }
      if (name.equals("ConsumedCapacity")) {
        consumedUnits = Capacity.consumed(json);
      } else if (name.equals("ScannedCount")) {
        scanned = json.getValueAsInt();
      }
      int start = offset();
      if (name.equals("LastEvaluatedKey")
          && value == JsonToken.START_OBJECT
          && json.nextToken() != JsonToken.END_OBJECT) {
        do {
          json.nextToken();
          json.skipChildren();
        } while (json.nextToken() != JsonToken.END_OBJECT);
        lastKey = Arrays.copyOfRange(bytes, start, offset() + 1);
      }
      json.skipChildren();
    }
    if (!sawItems) {
      throw new IOException("the reply has no items and is not DynamoDB's; check the option url");
    }
    return false;
  }

  /** Reads the current item to its last token. */
  public SeaTunnelRow read(ItemReader reader) throws IOException {
    return reader.read(json, bytes);
  }

  /** Gives up on the current item, however far it has been read, and returns it as it stands. */
  public String skipItem() throws IOException {
    Json.leave(json, itemDepth);
    return new String(bytes, itemStart, itemBytes() + 1, UTF_8);
  }

  /** The length of the item that has just been read. */
  public int itemBytes() {
    return offset() - itemStart;
  }

  /** The current item's key, however far the item has been read. */
  public ItemKey itemKey() throws IOException {
    try (JsonParser item = Json.parserAt(bytes, itemStart)) {
      return ItemKey.read(item, keyNames);
    }
  }

  /** Where a page would start that goes on after the current item. */
  public byte[] itemPosition() throws IOException {
    ItemKey key = itemKey();
    return Json.text(out -> key.write(out, keyNames)).getBytes(UTF_8);
  }

  private int offset() {
    return Json.offset(json);
  }
}
