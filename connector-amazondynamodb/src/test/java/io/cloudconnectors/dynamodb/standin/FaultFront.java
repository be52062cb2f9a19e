package io.cloudconnectors.dynamodb.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.cloudconnectors.core.standin.FaultInjector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import lombok.RequiredArgsConstructor;

/** Stands before dynalite, and adds what it lacks: faults, permissions, and some of the limits. */
@RequiredArgsConstructor
final class FaultFront implements HttpHandler {
  private static final Set<String> DATA_CALLS =
      Set.of("BatchWriteItem", "BatchGetItem", "Scan", "Query", "GetShardIterator", "GetRecords");
  private static final int MAX_REQUEST_BYTES = 16 << 20;
  private static final int MAX_EXPRESSION_BYTES = 4096;
  private static final int MAX_DEPTH = 32;

  private final Streams service;
  private final MockExports exports;
  private final FaultInjector injector;

  private volatile DynamoDbStandIn.Interceptor interceptor = DynamoDbStandIn.Interceptor.NONE;

  void intercept(DynamoDbStandIn.Interceptor next) {
    interceptor = next;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (exchange.getRequestMethod().equals("GET")) {
        try (FaultInjector.Call call = injector.begin()) {
          exports.getObject(exchange, call.fate());
        }
        return;
      }
      byte[] body = exchange.getRequestBody().readAllBytes();
      String operation =
          exchange.getRequestHeaders().getFirst("X-Amz-Target").replaceFirst(".*\\.", "");
      ObjectNode request = (ObjectNode) Reply.JSON.readTree(body);
      Reply reply =
          body.length > MAX_REQUEST_BYTES
              ? new Reply(413, Reply.JSON.createObjectNode())
              : Arns.resolve(
                  operation,
                  request,
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  () -> interceptor.answer(operation, request, () -> answer(operation, request)));
      if (reply != null) {
        byte[] bytes = Reply.JSON.writeValueAsBytes(reply.body());
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        exchange.getResponseHeaders().set("Content-Type", "application/x-amz-json-1.0");
        exchange.getResponseHeaders().set("x-amz-crc32", Long.toString(checksum.getValue()));
        exchange.getResponseHeaders().set("x-amzn-RequestId", UUID.randomUUID().toString());
        exchange.sendResponseHeaders(reply.status(), bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  /** Null cuts the connection. */
  private Reply answer(String operation, ObjectNode request)
      throws IOException, InterruptedException {
    if (operation.contains("Export") && !injector.faults().describeDenied()) {
      return operation.equals("DescribeExport")
          ? exports.describe(request.get("ExportArn").asText())
          : exports.start(request);
    }
    if (!DATA_CALLS.contains(operation)) {
      return injector.faults().describeDenied()
          ? Reply.error(
              400,
              "AccessDeniedException",
              "User: tester is not authorized to perform: dynamodb:" + operation)
          : service.call(operation, request);
    }
    try (FaultInjector.Call call = injector.begin()) {
      if (call.fate() == FaultInjector.Fate.THROTTLE) {
        return throttled();
      }
      if (call.fate() == FaultInjector.Fate.FAIL) {
        return Reply.error(500, "InternalServerError", "Internal server error");
      }
      if (call.fate() == FaultInjector.Fate.LATE) {
        call.applyLate(() -> write(request, call));
        return null;
      }
      Reply reply =
          switch (operation) {
            case "BatchWriteItem" -> write(request, call);
            case "BatchGetItem" -> lookUp(request, call);
            default -> read(operation, request);
          };
      call.delay();
      return call.fate() == FaultInjector.Fate.DROP_REPLY ? null : reply;
    }
  }

  private static Reply throttled() {
    return Reply.error(
        400,
        "ProvisionedThroughputExceededException",
        "The level of configured provisioned throughput for the table was exceeded");
  }

  private Reply read(String operation, ObjectNode request) throws IOException {
    if (request.path("ProjectionExpression").asText().getBytes(UTF_8).length
        > MAX_EXPRESSION_BYTES) {
      return Reply.invalid(
          "Invalid ProjectionExpression: Expression size has exceeded the maximum allowed size");
    }
    return service.call(operation, request);
  }

  /**
   * The API reference of BatchGetItem: 100 distinct keys, items in any order, and an error only if
   * no key was served.
   */
  private Reply lookUp(ObjectNode request, FaultInjector.Call call) throws IOException {
    Map.Entry<String, JsonNode> table = request.get("RequestItems").properties().iterator().next();
    ObjectNode asked = (ObjectNode) table.getValue();
    List<JsonNode> keys = asked.get("Keys").valueStream().toList();
    if (keys.size() > 100 || keys.stream().distinct().count() < keys.size()) {
      return Reply.invalid("Too many or repeated keys for the BatchGetItem call");
    }
    Map<Boolean, List<JsonNode>> refused =
        keys.stream().collect(Collectors.partitioningBy(key -> call.refusesEntry()));
    if (refused.get(false).isEmpty()) {
      return throttled();
    }
    asked.putArray("Keys").addAll(refused.get(false).reversed());
    Reply reply = service.call("BatchGetItem", request);
    if (reply.status() == 200 && !refused.get(true).isEmpty()) {
      ((ObjectNode) reply.body())
          .withObjectProperty("UnprocessedKeys")
          .withObjectProperty(table.getKey())
          .put("ConsistentRead", true)
          .withArrayProperty("Keys")
          .addAll(refused.get(true));
    }
    return reply;
  }

  private Reply write(ObjectNode request, FaultInjector.Call call) throws IOException {
    ObjectNode applied = Reply.JSON.createObjectNode();
    ObjectNode unprocessed = Reply.JSON.createObjectNode();
    for (Map.Entry<String, JsonNode> table : request.get("RequestItems").properties()) {
      if (table.getValue().size() > 25) {
        return Reply.invalid("Too many items requested for the BatchWriteItem call");
      }
      for (JsonNode write : table.getValue()) {
        JsonNode item = write.at("/PutRequest/Item");
        if (depthOf(item) > MAX_DEPTH) {
          return Reply.invalid("Nesting Levels have exceeded supported limits");
        }
        if (injector.faults().poisonId().equals(item.at("/id/S").textValue())) {
          return Reply.invalid("One or more parameter values were invalid");
        }
        (call.refusesEntry() ? unprocessed : applied).withArrayProperty(table.getKey()).add(write);
      }
    }
    if (applied.isEmpty()) {
      return throttled();
    }
    Reply reply = service.call("BatchWriteItem", request.set("RequestItems", applied));
    if (reply.status() == 200) {
      ((ObjectNode) reply.body()).set("UnprocessedItems", unprocessed);
    }
    return reply;
  }

  /** Of an item, or of a map's or list's members. */
  private static int depthOf(JsonNode attributes) {
    int deepest = 0;
    for (JsonNode attribute : attributes) {
      deepest =
          Math.max(
              deepest, 1 + depthOf(attribute.has("M") ? attribute.get("M") : attribute.path("L")));
    }
    return deepest;
  }
}
