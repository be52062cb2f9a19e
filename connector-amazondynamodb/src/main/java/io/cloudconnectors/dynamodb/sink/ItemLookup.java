package io.cloudconnectors.dynamodb.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.verify.Comparison;
import io.cloudconnectors.core.verify.Lookup;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.TableClient;
import io.cloudconnectors.dynamodb.codec.ItemDifferences;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.RawJson;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Looks items up with BatchGetItem, and compares them with what their entries would leave. */
final class ItemLookup implements Lookup {
  /**
   * The service takes 100 keys. The items are likely as large as the entries, for which the bytes
   * are those of a write.
   */
  @Getter
  private final BatchLimits limits =
      BatchLimits.builder().entries(100).bytes(BatchWrites.MAX_BYTES).build();

  private final TableClient client;
  private final String table;
  private final List<String> keyNames;
  @Getter private final double unitsPerSecond;

  ItemLookup(TableClient client, String table, List<String> keyNames, double unitsPerSecond) {
    this.client = client;
    this.table = table;
    this.keyNames = keyNames;
    this.unitsPerSecond = unitsPerSecond;
  }

  @Override
  public @Nullable Comparison[] compare(List<Entry> entries, Batch batch) throws IOException {
    Map<Object, Map<String, RawJson>> found = new HashMap<>(2 * entries.size());
    Set<Object> unprocessed = new HashSet<>();
    read(client.wire().call("BatchGetItem", request(entries)), found, unprocessed, batch);
    @Nullable Comparison[] comparisons = new Comparison[entries.size()];
    for (int i = 0; i < comparisons.length; i++) {
      ItemKey key = keyOf(entries.get(i));
      comparisons[i] =
          unprocessed.contains(key)
              ? null
              : compare(key, new ItemChange(entries.get(i)), found.get(key));
    }
    return comparisons;
  }

  private static ItemKey keyOf(Entry entry) {
    return (ItemKey) Objects.requireNonNull(entry.key());
  }

  /**
   * A read that is not consistent could show a row as it was before the load, or before a repair.
   */
  private byte[] request(List<Entry> entries) {
    return Json.text(
            json -> {
              json.writeStartObject();
              json.writeObjectFieldStart("RequestItems");
              json.writeObjectFieldStart(table);
              json.writeBooleanField("ConsistentRead", true);
              json.writeArrayFieldStart("Keys");
              for (Entry entry : entries) {
                keyOf(entry).write(json, keyNames);
              }
              json.writeEndArray();
              json.writeEndObject();
              json.writeEndObject();
              json.writeStringField("ReturnConsumedCapacity", "TOTAL");
              json.writeEndObject();
            })
        .getBytes(UTF_8);
  }

  /** Reads {"Responses": {table: [item]}, "UnprocessedKeys": {table: {"Keys": [key]}}}. */
  private void read(
      byte[] reply, Map<Object, Map<String, RawJson>> found, Set<Object> unprocessed, Batch batch)
      throws IOException {
    boolean answered = false;
    try (JsonParser json = Json.parserAt(reply, 0)) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        if (name.equals("Responses")) {
          answered = true;
          while (json.nextFieldName() != null && json.nextToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() == JsonToken.START_OBJECT) {
              Map<String, RawJson> item = RawJson.members(json, reply, 0);
              found.put(ItemKey.of(item, keyNames), item);
            }
          }
        } else if (name.equals("UnprocessedKeys") && json.isExpectedStartObjectToken()) {
          readUnprocessed(json, unprocessed);
        } else if (name.equals("ConsumedCapacity")) {
          batch.consumed(Capacity.consumed(json));
        }
        json.skipChildren();
      }
    }
    if (!answered) {
      throw new IOException("the reply is not DynamoDB's; check the option url");
    }
  }

  private void readUnprocessed(JsonParser json, Set<Object> keys) throws IOException {
    while (json.nextFieldName() != null && json.nextToken() == JsonToken.START_OBJECT) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        while (name.equals("Keys") && json.nextToken() == JsonToken.START_OBJECT) {
          keys.add(ItemKey.read(json, keyNames));
        }
        json.skipChildren();
      }
    }
  }

  private Comparison compare(ItemKey key, ItemChange change, @Nullable Map<String, RawJson> stored)
      throws IOException {
    List<Comparison.Difference> differences = new ArrayList<>(0);
    if (stored == null || change.delete()) {
      if (stored != null || !change.delete()) {
        differences.add(
            new Comparison.Difference(
                null,
                change.delete() ? null : text(change.attributes()),
                stored == null ? null : text(stored)));
      }
    } else if (change.replaces()) {
      ItemDifferences.find("", change.set(), stored, differences);
    } else {
      for (String name :
          Stream.concat(change.set().keySet().stream(), change.removed().stream())
              .collect(Collectors.toList())) {
        ItemDifferences.find(name, change.set().get(name), stored.get(name), differences);
      }
    }
    if (differences.isEmpty()) {
      return Comparison.equal(key.identity(), !change.delete(), stored != null);
    }
    return new Comparison(
        key.identity(),
        !change.delete(),
        stored != null,
        stored == null ? Comparison.Precedence.NONE : precedence(change, stored),
        Json.text(json -> key.write(json, keyNames)),
        differences);
  }

  /** It follows the {@link Condition}, which fails where the stored version is of another type. */
  private static Comparison.Precedence precedence(ItemChange change, Map<String, RawJson> stored)
      throws IOException {
    RawJson theirs = change.conditionName() == null ? null : stored.get(change.conditionName());
    RawJson ours = change.version();
    if (theirs == null) {
      return Comparison.Precedence.NONE;
    }
    int order = ours == null ? 1 : order(theirs.value(), ours.value());
    return order == 0
        ? Comparison.Precedence.NONE
        : order > 0 ? Comparison.Precedence.STORED : Comparison.Precedence.ENTRY;
  }

  private static int order(Object theirs, Object ours) {
    if (theirs instanceof Number && ours instanceof Number) {
      return new BigDecimal(theirs.toString()).compareTo(new BigDecimal(ours.toString()));
    }
    return theirs instanceof String && ours instanceof String
        ? ((String) theirs).compareTo((String) ours)
        : 1;
  }

  private static String text(Map<String, RawJson> item) {
    return Json.text(json -> {
      json.writeStartObject();
      for (Map.Entry<String, RawJson> attribute : item.entrySet()) {
        json.writeFieldName(attribute.getKey());
        json.writeRawValue(attribute.getValue().toString());
      }
      json.writeEndObject();
    });
  }

  @Override
  public void close() {
    client.close();
  }
}
