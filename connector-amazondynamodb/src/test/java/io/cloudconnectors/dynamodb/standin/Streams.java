package io.cloudconnectors.dynamodb.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;

/** Adds DynamoDB Streams to dynalite, by comparing items before and after each write. */
@RequiredArgsConstructor
final class Streams {
  private static final Set<String> WRITES =
      Set.of("BatchWriteItem", "PutItem", "UpdateItem", "DeleteItem");

  private final Dynalite dynalite;
  private final Map<String, MockStream> byArn = new ConcurrentHashMap<>();
  private final Map<String, Table> tables = new ConcurrentHashMap<>();

  /** A table with its latest stream. Its monitor orders its writes. */
  private record Table(String name, List<String> keyNames, MockStream stream) {}

  MockStream enable(String table, String viewType, Clock clock) throws IOException {
    JsonNode description =
        dynalite
            .call("DescribeTable", Reply.JSON.createObjectNode().put("TableName", table))
            .body();
    MockStream stream = new MockStream(description.at("/Table/TableArn").asText(), viewType, clock);
    byArn.put(stream.arn(), stream);
    tables.put(
        table,
        new Table(
            table, description.at("/Table/KeySchema").findValuesAsText("AttributeName"), stream));
    return stream;
  }

  MockStream of(String table) {
    return tables.get(table).stream();
  }

  Reply call(String operation, JsonNode request) throws IOException {
    if (request.has("StreamArn") || request.has("ShardIterator")) {
      return read(operation, request);
    }
    Table table =
        tables.get(
            request.has("RequestItems")
                ? request.get("RequestItems").fieldNames().next()
                : request.path("TableName").asText());
    if (table != null && WRITES.contains(operation)) {
      return write(table, operation, request);
    }
    if (operation.equals("UpdateTable")
        && request.at("/StreamSpecification/StreamEnabled").asBoolean()) {
      enable(
          request.get("TableName").asText(),
          request.at("/StreamSpecification/StreamViewType").asText(),
          Clock.systemUTC());
      return new Reply(200, Reply.JSON.createObjectNode());
    }
    Reply reply = dynalite.call(operation, request);
    if (table != null && reply.body().get("Table") instanceof ObjectNode description) {
      description.put("LatestStreamArn", table.stream().arn());
      if (table.stream().isEnabled()) {
        description
            .putObject("StreamSpecification")
            .put("StreamEnabled", true)
            .put("StreamViewType", table.stream().viewType());
      }
    }
    if (table != null && operation.equals("DeleteTable")) {
      tables.remove(table.name()).stream().disable();
    }
    return reply;
  }

  private Reply read(String operation, JsonNode request) {
    MockStream stream =
        byArn.get(
            request
                .path("StreamArn")
                .asText(request.path("ShardIterator").asText().split("\\|")[0]));
    if (stream == null) {
      return Reply.error(400, "ResourceNotFoundException", "Stream not found");
    }
    return switch (operation) {
      case "DescribeStream" -> stream.describe(request);
      case "GetShardIterator" -> stream.iterator(request);
      default -> stream.records(request);
    };
  }

  private Reply write(Table table, String operation, JsonNode request) throws IOException {
    List<JsonNode> written = new ArrayList<>();
    if (request.has("RequestItems")) {
      request
          .get("RequestItems")
          .get(table.name())
          .forEach(write -> written.add(write.iterator().next()));
    } else {
      written.add(request);
    }
    List<JsonNode> keys =
        written.stream()
            .map(write -> keyOf(table, write.has("Key") ? write.get("Key") : write.get("Item")))
            .toList();
    synchronized (table) {
      Map<JsonNode, JsonNode> before = items(table, keys);
      Reply reply = dynalite.call(operation, request);
      Map<JsonNode, JsonNode> after = items(table, keys);
      // Sorted, so that the same writes always get the same sequence numbers.
      Set<JsonNode> touched = new TreeSet<>(Comparator.comparing(JsonNode::toString));
      touched.addAll(before.keySet());
      touched.addAll(after.keySet());
      for (JsonNode key : touched) {
        if (!Objects.equals(before.get(key), after.get(key))) {
          table.stream()
              .record(key.get(table.keyNames().get(0)), key, before.get(key), after.get(key));
        }
      }
      return reply;
    }
  }

  private static JsonNode keyOf(Table table, JsonNode item) {
    ObjectNode key = Reply.JSON.createObjectNode();
    table.keyNames().forEach(name -> key.set(name, item.get(name)));
    return key;
  }

  private Map<JsonNode, JsonNode> items(Table table, List<JsonNode> keys) throws IOException {
    ObjectNode request = Reply.JSON.createObjectNode();
    request.putObject("RequestItems").putObject(table.name()).putArray("Keys").addAll(keys);
    Map<JsonNode, JsonNode> items = new LinkedHashMap<>();
    for (JsonNode left = request.get("RequestItems"); !left.isEmpty(); ) {
      JsonNode reply = dynalite.call("BatchGetItem", request.set("RequestItems", left)).body();
      reply
          .path("Responses")
          .path(table.name())
          .forEach(item -> items.put(keyOf(table, item), item));
      left = reply.path("UnprocessedKeys");
    }
    return items;
  }
}
