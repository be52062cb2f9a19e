package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.Builder;
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;

/** What every Scan or Query request of one read has in common. */
@Value
@With
@Builder
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class ScanPlan implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MAX_EXPRESSION_BYTES = 4096;

  TableAddress address;

  /** The table's keys, then an index's others. Empty if they could not be found out. */
  List<String> keyNames;

  /** What to ask for, keys included; empty for everything. */
  List<String> attributes;

  @Builder.Default Selection selection = Selection.ALL;

  /** Whether the index is one that fetches from the table what it lacks, if it is asked to. */
  boolean localIndex;

  boolean consistent;

  /** It is null for full pages. */
  @Nullable Integer pageSize;

  /** What a full page of 1 MB costs. */
  public double mostUnits() {
    return consistent ? 256 : 128;
  }

  /** The same with pages of at most so many items. */
  public ScanPlan atMost(int items) {
    return withPageSize(pageSize == null ? items : Math.min(pageSize, items));
  }

  /** Fetches the page after a key. A query has one segment. */
  public ItemPage fetch(WireClient wire, int segment, int segments, byte @Nullable [] after)
      throws IOException {
    String operation = selection.isQuery() ? "Query" : "Scan";
    String request = Json.text(json -> write(json, segment, segments, after));
    return new ItemPage(wire.call(operation, request.getBytes(UTF_8)), keyNames);
  }

  private void write(JsonGenerator json, int segment, int segments, byte @Nullable [] after)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("TableName", address.table());
    if (!selection.isQuery()) {
      json.writeNumberField("Segment", segment);
      json.writeNumberField("TotalSegments", segments);
    }
    json.writeBooleanField("ConsistentRead", consistent);
    json.writeStringField("ReturnConsumedCapacity", "TOTAL");
    if (pageSize != null) {
      json.writeNumberField("Limit", pageSize);
    }
    if (after != null) {
      json.writeFieldName("ExclusiveStartKey");
      json.writeRawValue(new String(after, UTF_8));
    }
    selection.write(json);
    writeProjection(json);
    json.writeEndObject();
  }

  /**
   * Every name is aliased, so none is read as a reserved word or a path. If the names are too many
   * for an expression, all attributes are asked for.
   */
  private void writeProjection(JsonGenerator json) throws IOException {
    Map<String, String> names = new LinkedHashMap<>();
    int aliases = 0;
    for (String attribute : attributes) {
      String alias;
      do {
        alias = "#" + Integer.toString(aliases++, Character.MAX_RADIX);
      } while (selection.names().containsKey(alias));
      names.put(alias, attribute);
    }
    String expression = String.join(",", names.keySet());
    if (!expression.isEmpty() && expression.length() <= MAX_EXPRESSION_BYTES) {
      json.writeStringField("ProjectionExpression", expression);
    } else {
      names.clear();
      if (localIndex) {
        json.writeStringField("Select", "ALL_ATTRIBUTES");
      }
    }
    names.putAll(selection.names());
    if (!names.isEmpty()) {
      json.writeObjectFieldStart("ExpressionAttributeNames");
      for (Map.Entry<String, String> name : names.entrySet()) {
        json.writeStringField(name.getKey(), name.getValue());
      }
      json.writeEndObject();
    }
  }
}
