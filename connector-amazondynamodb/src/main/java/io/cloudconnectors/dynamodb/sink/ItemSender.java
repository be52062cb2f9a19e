package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.WireClient;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Sends a batch in one call, and reads from the reply which items were not taken. */
@RequiredArgsConstructor
final class ItemSender implements Sender {

  private final WireClient wire;
  private final List<String> keyNames;
  private final WriteForm form;
  @Getter private final double unitsPerSecond;

  @Override
  public BatchLimits limits() {
    return form.limits();
  }

  @Override
  public void send(Batch batch) throws IOException {
    Set<Object> unprocessed;
    try {
      unprocessed = read(wire.call(form.operation(batch), form.body(batch)), batch);
    } catch (ServiceFailure failure) {
      if (!failure.hasCode("ConditionalCheckFailedException")) {
        throw failure;
      }
      batch.skipped();
      unprocessed = Collections.emptySet();
    }
    List<Integer> left = new ArrayList<>();
    for (int i = 0; i < batch.entries().size() && !unprocessed.isEmpty(); i++) {
      if (unprocessed.remove(batch.entries().get(i).key())) {
        left.add(i);
      }
    }
    if (!unprocessed.isEmpty()) {
      throw new IOException("the reply lists an unprocessed item that was not sent");
    }
    batch.allStored();
    if (!left.isEmpty()) {
      ServiceFailure failure =
          new ServiceFailure(
              ServiceFailure.Kind.THROTTLED,
              "DynamoDB left the item unprocessed; the table may need more write capacity");
      left.forEach(index -> batch.failed(index, failure));
    }
  }

  /** Returns the keys in {"UnprocessedItems": {table: [{"PutRequest": {"Item": item}}]}}. */
  private Set<Object> read(byte[] reply, Batch batch) throws IOException {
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
        } else if (name.equals("ConsumedCapacity")) {
          batch.consumed(Capacity.consumed(json));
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
}
