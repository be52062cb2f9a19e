package io.cloudconnectors.dynamodb.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.Times;
import io.cloudconnectors.dynamodb.client.StreamClient;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Arrays;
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

  /** It is null at the shard's end. It is known once the records have run out. */
  @Getter private @Nullable String nextIterator;

  // The current record.
  @Getter private String sequence = "";

  /** The time is in seconds of the epoch. */
  @Getter private long time;

  private String event = "";
  private int start;
  private int keysStart;
  private int keysEnd;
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
    start = Json.offset(json);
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
        time = seconds();
      } else if (name.equals("SequenceNumber")) {
        sequence = json.getText();
      } else if (name.equals("Keys")) {
        keysStart = Json.offset(json);
        json.skipChildren();
        keysEnd = Json.offset(json) + 1;
      } else if (wanted && name.equals("OldImage")) {
        before = image(json, bytes);
      } else if (wanted && name.equals("NewImage")) {
        after = image(json, bytes);
      }
      json.skipChildren();
    }
  }

  /** DynamoDB gives a number; moto, which users test their jobs with, gives text. */
  private long seconds() throws IOException {
    return json.currentToken().isNumeric()
        ? (long) json.getDoubleValue()
        : Times.toInstant(json.getText(), ZoneOffset.UTC).getEpochSecond();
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
   * Adds the current record's rows, so that no checkpoint parts an update's two. If the job goes on
   * after a bad record, a bad old image must not keep the change itself from a mirror.
   */
  void addTo(RowBatch batch, TableAddress table) throws IOException {
    boolean inserted = event.equals("INSERT");
    boolean removed = event.equals("REMOVE");
    if (!inserted && !removed && !event.equals("MODIFY")) {
      throw StreamClient.notDynamoDb();
    }
    Image old = inserted ? null : given(before);
    Image now = removed ? null : given(after);
    if (now != null && now.fault != null) {
      reject(batch, table, now.fault);
      return;
    }
    if (old != null && old.fault != null) {
      reject(batch, table, old.fault);
      old = removed ? keys() : null;
    }
    add(batch, removed ? RowKind.DELETE : RowKind.UPDATE_BEFORE, old);
    add(batch, old == null ? RowKind.INSERT : RowKind.UPDATE_AFTER, now);
  }

  private Image given(@Nullable Image image) throws IOException {
    if (layout.keysOnly()) {
      return keys();
    }
    if (image == null) {
      throw StreamClient.notDynamoDb();
    }
    return image;
  }

  private static void add(RowBatch batch, RowKind kind, @Nullable Image image) {
    if (image != null && image.row != null) {
      image.row.setRowKind(kind);
      batch.add(image.row, image.length);
    }
  }

  private void reject(RowBatch batch, TableAddress table, BadValueException fault)
      throws IOException {
    String record = new String(bytes, start, Json.offset(json) + 1 - start, UTF_8);
    try (JsonParser keys = Json.parserAt(bytes, keysStart)) {
      batch.reject(
          ConnectorException.badRow(
              "read the stream of " + table, ItemKey.read(keys, layout.keyNames()), fault),
          out -> out.writeRawValue(record));
    }
  }

  /** The row of an item that has only the record's keys. */
  private Image keys() throws IOException {
    byte[] item = Arrays.copyOfRange(bytes, keysStart, keysEnd);
    try (JsonParser keys = Json.parserAt(item, 0)) {
      return image(keys, item);
    }
  }
}
