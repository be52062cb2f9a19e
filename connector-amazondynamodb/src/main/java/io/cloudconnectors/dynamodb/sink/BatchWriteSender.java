package io.cloudconnectors.dynamodb.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Outcome;
import io.cloudconnectors.core.sink.RetryPolicy;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.client.ServiceError;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.client.WireClient;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lombok.Getter;

/** Sends a batch as one BatchWriteItem call. */
final class BatchWriteSender implements Sender {
  static final int MAX_ITEMS = 25;

  /** The service takes 16 MB, but large items go faster spread over more requests. */
  private static final int MAX_BYTES = 1 << 20;

  private static final String OPERATION = "BatchWriteItem";
  private static final byte[] TAIL = "]}}".getBytes(UTF_8);
  private static final Outcome UNPROCESSED =
      Outcome.throttled(
          "DynamoDB left the item unprocessed; the table may need more write capacity");

  private final WireClient wire;
  private final TableAddress address;
  private final List<String> keyNames;
  private final byte[] head;
  @Getter private final BatchLimits limits;
  @Getter private final RetryPolicy retries;

  BatchWriteSender(WireClient wire, DynamoDbSinkSettings settings, TableKeys keys) {
    this.wire = wire;
    this.address = settings.address();
    this.keyNames = keys.names();
    this.head =
        ("{\"RequestItems\":{"
                + Json.text(json -> json.writeString(settings.address().table()))
                + ":[")
            .getBytes(UTF_8);
    this.limits = BatchLimits.builder().entries(settings.batchSize()).bytes(MAX_BYTES).build();
    this.retries = settings.retries();
  }

  @Override
  public void send(Batch batch) {
    try {
      Set<Object> unprocessed = unprocessedKeys(wire.call(OPERATION, body(batch)));
      for (int i = 0; i < batch.entries().size(); i++) {
        batch.report(
            i,
            !unprocessed.isEmpty() && unprocessed.remove(batch.entries().get(i).key())
                ? UNPROCESSED
                : Outcome.STORED);
      }
      if (!unprocessed.isEmpty()) {
        throw new IOException("the reply lists an unprocessed item that was not sent");
      }
    } catch (ServiceError e) {
      batch.reportAll(outcomeOf(e));
    } catch (IOException e) {
      batch.reportAll(Outcome.retry(e.toString()));
    }
  }

  private byte[] body(Batch batch) {
    int commas = batch.entries().size() - 1;
    ByteBuffer body =
        ByteBuffer.allocate(head.length + batch.bytes() + commas + TAIL.length).put(head);
    for (Entry entry : batch.entries()) {
      if (body.position() > head.length) {
        body.put((byte) ',');
      }
      body.put(entry.bytes());
    }
    return body.put(TAIL).array();
  }

  /** The reply is like {"UnprocessedItems": {table: [{"PutRequest": {"Item": item}}]}}. */
  private Set<Object> unprocessedKeys(byte[] reply) throws IOException {
    Set<Object> keys = new HashSet<>();
    try (JsonParser json = Json.FACTORY.createParser(reply)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("the reply is not DynamoDB's; check the option url");
      }
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (json.nextToken() == JsonToken.START_OBJECT && name.equals("UnprocessedItems")) {
          while (json.nextFieldName() != null) {
            readRequests(json, keys);
          }
        }
        json.skipChildren();
      }
    }
    return keys;
  }

  private void readRequests(JsonParser json, Set<Object> keys) throws IOException {
    json.nextToken();
    while (json.nextToken() == JsonToken.START_OBJECT) {
      while (json.nextFieldName() != null) {
        if (json.nextToken() == JsonToken.START_OBJECT) {
          json.nextFieldName();
          json.nextToken();
          keys.add(ItemKey.read(json, keyNames));
          json.nextToken();
        }
      }
    }
  }

  private Outcome outcomeOf(ServiceError error) {
    switch (error.kind()) {
      case THROTTLED:
        return Outcome.throttled(String.valueOf(error.getMessage()));
      case PASSING:
        return Outcome.retry(String.valueOf(error.getMessage()));
      case INVALID:
        return Outcome.suspect(String.valueOf(error.getMessage()));
      default:
        throw error.fatal(OPERATION, address);
    }
  }
}
