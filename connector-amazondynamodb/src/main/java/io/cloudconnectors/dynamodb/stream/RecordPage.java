package io.cloudconnectors.dynamodb.stream;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.BadValueException;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.source.Run;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.client.StreamClient;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.io.IOException;
import java.util.Objects;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** One reply to GetRecords, walked record by record without building a tree. */
final class RecordPage {
  private final byte[] bytes;
  private final ChangeLayout layout;
  private final JsonParser json;
  private boolean inRecords;
  private boolean sawRecords;

  /** Null at the shard's end. Known once the records have run out. */
  @Getter private @Nullable String nextIterator;

  // The current record.
  @Getter private String sequence = "";

  /** In seconds of the epoch. */
  @Getter private long time;

  private String event = "";
  private int keysStart;
  private @Nullable Image before;
  private @Nullable Image after;

  /** An item as a row, or why it is none. A record that is not owed must not fail the job. */
  @RequiredArgsConstructor
  private static final class Image {
    final @Nullable SeaTunnelRow row;
    final @Nullable BadValueException fault;
    final int length;
  }

  RecordPage(byte[] bytes, ChangeLayout layout) throws IOException {
    this.bytes = bytes;
    this.layout = layout;
    this.json = Json.FACTORY.createParser(bytes);
    json.nextToken();
  }

  /** Steps to the next record. One from before the given second may be left undecoded. */
  boolean next(long owedSince) throws IOException {
    while (!inRecords || json.nextToken() == JsonToken.END_ARRAY) {
      inRecords = findRecords();
      if (!inRecords) {
        json.close();
        return false;
      }
    }
    sequence = "";
    time = Long.MAX_VALUE;
    event = "";
    before = null;
    after = null;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      if (name.equals("dynamodb")) {
        readChange(owedSince);
      } else if (name.equals("eventName")) {
        event = json.getText();
      }
      json.skipChildren();
    }
    if (sequence.isEmpty() || time == Long.MAX_VALUE) {
      throw StreamClient.notDynamoDb();
    }
    return true;
  }

  /** Reads the reply's other members, which may stand on either side of the records. */
  private boolean findRecords() throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      if (json.nextToken() == JsonToken.START_ARRAY && name.equals("Records")) {
        sawRecords = true;
        return true;
      }
      if (name.equals("NextShardIterator")) {
        nextIterator = json.getValueAsString();
      }
      json.skipChildren();
    }
    if (!sawRecords) {
      throw StreamClient.notDynamoDb();
    }
    return false;
  }

  private void readChange(long owedSince) throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      boolean wanted = time >= owedSince && !layout.keysOnly();
      if (name.equals("ApproximateCreationDateTime")) {
        time = (long) json.getDoubleValue();
      } else if (name.equals("SequenceNumber")) {
        sequence = json.getText();
      } else if (name.equals("Keys")) {
        keysStart = Json.offset(json);
      } else if (wanted && name.equals("OldImage")) {
        before = image(json);
      } else if (wanted && name.equals("NewImage")) {
        after = image(json);
      }
      json.skipChildren();
    }
  }

  private Image image(JsonParser from) throws IOException {
    int start = Json.offset(from);
    int depth = Json.depth(from);
    SeaTunnelRow row = null;
    BadValueException fault = null;
    try {
      row = layout.reader().read(from, bytes);
    } catch (BadValueException e) {
      fault = e;
      Json.leave(from, depth);
    }
    return new Image(row, fault, Json.offset(from) + 1 - start);
  }

  /** Adds the current record's rows. An update's two are thus never parted by a checkpoint. */
  void addTo(Run run, TableAddress table) throws IOException {
    switch (event) {
      case "INSERT":
        add(run, RowKind.INSERT, after, table);
        break;
      case "MODIFY":
        add(run, RowKind.UPDATE_BEFORE, before, table);
        add(run, RowKind.UPDATE_AFTER, after, table);
        break;
      case "REMOVE":
        add(run, RowKind.DELETE, before, table);
        break;
      default:
        throw StreamClient.notDynamoDb();
    }
  }

  private void add(Run run, RowKind kind, @Nullable Image given, TableAddress table)
      throws IOException {
    Image image = given;
    if (layout.keysOnly()) {
      try (JsonParser keys = keys()) {
        image = image(keys);
      }
    }
    if (image == null) {
      throw StreamClient.notDynamoDb();
    }
    if (image.row == null) {
      try (JsonParser keys = keys()) {
        throw ConnectorException.badRow(
            "read the stream of " + table,
            ItemKey.read(keys, layout.keyNames()),
            Objects.requireNonNull(image.fault));
      }
    }
    image.row.setRowKind(kind);
    run.add(image.row, image.length);
  }

  private JsonParser keys() throws IOException {
    return Json.parserAt(bytes, keysStart);
  }
}
