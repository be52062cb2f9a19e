package io.cloudconnectors.dynamodb.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.Times;
import io.cloudconnectors.dynamodb.client.StreamClient;
import java.io.IOException;
import java.time.ZoneOffset;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** One reply to GetRecords, walked record by record without building a tree. */
final class RecordPage {

  private final byte[] bytes;
  private final ChangeLayout layout;
  private final StreamOptions options;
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
  private boolean expired;
  private Change change;

  RecordPage(byte[] bytes, ChangeLayout layout, StreamOptions options) throws IOException {
    this.options = options;
    this.change = new Change(layout);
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
    expired = false;
    change = new Change(layout);
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      if (name.equals("dynamodb")) {
        readChange(owedSince);
      } else if (name.equals("eventName")) {
        event = json.getText();
      } else if (name.equals("userIdentity") && json.isExpectedStartObjectToken()) {
        expired = isTheService();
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

      if (name.equals("ApproximateCreationDateTime")) {
        time = seconds();
      } else if (name.equals("SequenceNumber")) {
        sequence = json.getText();
      } else if (time >= owedSince || name.equals("Keys")) {
        change.read(name, json, bytes);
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

  /** Only the end of a TTL has the service itself for its author. */
  private boolean isTheService() throws IOException {
    boolean service = false;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      service |=
          name.equalsIgnoreCase("PrincipalId") && json.getText().equals("dynamodb.amazonaws.com");
      json.skipChildren();
    }
    return service;
  }

  /** Adds the current record's rows. */
  void addTo(RowBatch batch, String action) throws IOException {
    if (!event.equals("INSERT") && !event.equals("MODIFY") && !event.equals("REMOVE")) {
      throw StreamClient.notDynamoDb();
    }
    if (expired && options.ignoreTtlDeletes() && event.equals("REMOVE")) {
      return;
    }
    int first = batch.rows().size();
    change.addTo(
        batch,
        Change.Event.valueOf(event),
        action,
        out -> out.writeRawValue(new String(bytes, start, Json.offset(json) + 1 - start, UTF_8)));
    if (!options.columns().isEmpty()) {
      batch
          .rows()
          .subList(first, batch.rows().size())
          .replaceAll(row -> options.appendedTo(row, time, sequence, expired));
    }
  }
}
