package io.cloudconnectors.datahub.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.datahub.codec.DataHubType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lombok.Value;

/**
 * What a topic is like. The SDK's own class for this fails on a JSON field, and changes the case of
 * names by the default locale.
 */
@Value
public class TopicDefinition {
  /** It is empty for a BLOB topic. */
  List<TopicField> fields;

  int lifecycleDays;

  /** Whether it grows by adding shards, which have no key ranges, and not by splitting them. */
  boolean extending;

  static TopicDefinition parse(JsonNode reply) throws IOException {
    if (reply.path("EnableSchemaRegistry").asText().equalsIgnoreCase("true")) {
      throw new ServiceFailure(
          ServiceFailure.Kind.FATAL,
          "it has a schema registry, so its records do not all have the fields that it describes; use a topic without one");
    }
    List<TopicField> fields = new ArrayList<>();
    if (!reply.required("RecordType").asText().equalsIgnoreCase("BLOB")) {
      String schema = reply.required("RecordSchema").asText();
      for (JsonNode field : Connection.JSON.readTree(schema).required("fields")) {
        String name = field.required("name").asText();
        fields.add(
            new TopicField(
                name,
                type(name, field.required("type").asText()),
                field.path("notnull").asBoolean()));
      }
    }
    return new TopicDefinition(
        fields,
        reply.path("Lifecycle").asInt(),
        reply.path("ExpandMode").asText().equalsIgnoreCase("extend"));
  }

  private static DataHubType type(String field, String name) throws ServiceFailure {
    return Arrays.stream(DataHubType.values())
        .filter(type -> type.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() ->
            new ServiceFailure(
                ServiceFailure.Kind.FATAL,
                "its field " + field + " has the unsupported type " + name));
  }

  /** The request that creates a TUPLE topic whose fields may all be null. */
  JsonNode creation(int shards) {
    ObjectNode schema = Connection.JSON.createObjectNode();
    ArrayNode declared = schema.putArray("fields");
    for (TopicField field : fields) {
      declared.addObject().put("name", field.name()).put("type", field.type().name());
    }
    return Connection.JSON
        .createObjectNode()
        .put("Action", "create")
        .put("ShardCount", shards)
        .put("Lifecycle", lifecycleDays)
        .put("RecordType", "TUPLE")
        .put("RecordSchema", schema.toString())
        .put("Comment", "Created by SeaTunnel")
        .put("ExpandMode", "");
  }

  public boolean isBlob() {
    return fields.isEmpty();
  }

  /** How many values a record has. */
  public int width() {
    return Math.max(1, fields.size());
  }
}
