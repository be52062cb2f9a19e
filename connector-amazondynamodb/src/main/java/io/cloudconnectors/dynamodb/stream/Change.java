package io.cloudconnectors.dynamodb.stream;

import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.io.IOException;
import java.util.Arrays;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * The images of one change to an item, from a stream or from an incremental export, and the rows
 * that they make.
 */
@RequiredArgsConstructor
public final class Change {
  private final ChangeLayout layout;
  private byte[] keys = new byte[0];
  private int keysStart;
  private int keysEnd;
  private @Nullable Image before;
  private @Nullable Image after;

  /** What a change does to its item. */
  public enum Event {
    INSERT,
    MODIFY,
    REMOVE
  }

  /** An item as a row, or why it is none. A change that is not owed must not fail the job. */
  @RequiredArgsConstructor
  private static final class Image {
    final @Nullable SeaTunnelRow row;
    final @Nullable BadValueException fault;
    final int length;
  }

  /**
   * Reads the member at the parser's token if it is the keys or an image. The parser reads these
   * bytes.
   */
  public void read(String name, JsonParser json, byte[] bytes) throws IOException {
    if (name.equals("Keys")) {
      keys = bytes;
      keysStart = Json.offset(json);
      json.skipChildren();
      keysEnd = Json.offset(json) + 1;
    } else if (name.equals("OldImage") && !layout.keysOnly()) {
      before = image(json, bytes);
    } else if (name.equals("NewImage") && !layout.keysOnly()) {
      after = image(json, bytes);
    }
  }

  private Image image(JsonParser from, byte[] source) throws IOException {
    int first = Json.offset(from);
    int depth = Json.depth(from);
    SeaTunnelRow row = null;
    BadValueException fault = null;
    try {
      row = layout.reader().read(from, source);
    } catch (BadValueException e) {
      fault = e;
      Json.leave(from, depth);
    }
    return new Image(row, fault, Json.offset(from) + 1 - first);
  }

  /**
   * Adds the rows, so that no checkpoint parts an update's two. Without an old image, an update is
   * its second half alone, and a delete has only the key. If the job goes on after a bad row, a bad
   * old image must not keep the change itself from a mirror.
   *
   * @param action such as "read the stream of DynamoDB table orders"
   * @param record gives the whole record, for a dead letter
   */
  public void addTo(RowBatch batch, Event event, String action, Json.Content record)
      throws IOException {
    boolean removed = event == Event.REMOVE;
    Image old =
        event == Event.INSERT
            ? null
            : layout.keysOnly() || (removed && before == null) ? keys() : before;
    Image now = removed ? null : layout.keysOnly() ? keys() : after;
    if (!removed && now == null) {
      throw new IOException("a change lacks its new image");
    }
    if (now != null && now.fault != null) {
      reject(batch, action, now.fault, record);
      return;
    }
    boolean lost = old != null && old.fault != null;
    if (old != null && old.fault != null) {
      reject(batch, action, old.fault, record);
      old = removed ? keys() : null;
    }
    add(batch, removed ? RowKind.DELETE : RowKind.UPDATE_BEFORE, old);
    add(batch, event == Event.INSERT || lost ? RowKind.INSERT : RowKind.UPDATE_AFTER, now);
  }

  private static void add(RowBatch batch, RowKind kind, @Nullable Image image) {
    if (image != null && image.row != null) {
      image.row.setRowKind(kind);
      batch.add(image.row, image.length);
    }
  }

  private void reject(RowBatch batch, String action, BadValueException fault, Json.Content record)
      throws IOException {
    try (JsonParser key = Json.parserAt(keys, keysStart)) {
      batch.reject(
          ConnectorException.badRow(action, ItemKey.read(key, layout.keyNames()), fault), record);
    }
  }

  /** The row of an item that has only the keys. */
  private Image keys() throws IOException {
    if (keysEnd == 0) {
      throw new IOException("a change lacks its keys");
    }
    byte[] item = Arrays.copyOfRange(keys, keysStart, keysEnd);
    try (JsonParser json = Json.parserAt(item, 0)) {
      return image(json, item);
    }
  }
}
