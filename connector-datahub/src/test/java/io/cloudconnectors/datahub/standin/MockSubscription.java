package io.cloudconnectors.datahub.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;

/**
 * The positions of one subscription. Opening a shard's session ends the one before it, and a reset
 * makes a new version; a commit must name the current session and version.
 */
final class MockSubscription {
  private final MockTopic topic;
  private final Map<String, ObjectNode> offsets = new HashMap<>();

  MockSubscription(MockTopic topic) {
    this.topic = topic;
  }

  synchronized ObjectNode serve(JsonNode request) {
    ObjectNode reply = Wire.JSON.createObjectNode();
    String action = request.path("Action").asText();
    switch (action) {
      case "open", "get" -> {
        ObjectNode found = reply.putObject("Offsets");
        for (JsonNode shard : request.required("ShardIds")) {
          ObjectNode offset = offset(shard.asText());
          if (action.equals("open")) {
            advance(offset, "SessionId");
          }
          found.set(shard.asText(), offset.deepCopy());
        }
      }
      case "commit" -> {
        request.required("Offsets").forEachEntry(this::checkSession);
        request.required("Offsets").forEachEntry(this::move);
      }
      case "reset" -> {
        request.required("Offsets").forEachEntry(this::move);
        request.required("Offsets").forEachEntry((shard, to) -> advance(offset(shard), "Version"));
      }
      default -> throw Refusal.invalid("Unknown action.");
    }
    return reply;
  }

  private void checkSession(String shard, JsonNode claimed) {
    ObjectNode offset = offset(shard);
    if (claimed.path("Version").asLong(-1) != offset.get("Version").asLong()) {
      throw new Refusal("OffsetReseted", "The position was reset.");
    }
    if (!claimed.path("SessionId").isIntegralNumber()
        || claimed.get("SessionId").asLong() != offset.get("SessionId").asLong()) {
      throw new Refusal("OffsetSessionChanged", "Another consumer opened a session.");
    }
  }

  private void move(String shard, JsonNode to) {
    offset(shard)
        .put("Sequence", to.required("Sequence").asLong())
        .put("Timestamp", to.required("Timestamp").asLong())
        .put("BatchIndex", to.path("BatchIndex").asInt());
  }

  private static void advance(ObjectNode offset, String counter) {
    offset.put(counter, offset.get(counter).asLong() + 1);
  }

  private ObjectNode offset(String shard) {
    return offsets.computeIfAbsent(
        topic.shard(shard).id,
        id ->
            Wire.JSON
                .createObjectNode()
                .put("Sequence", -1)
                .put("Timestamp", -1)
                .put("Version", 0)
                .put("SessionId", 0)
                .put("BatchIndex", 0));
  }
}
