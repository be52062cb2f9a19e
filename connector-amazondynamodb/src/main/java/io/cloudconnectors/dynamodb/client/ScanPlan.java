package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.Builder;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** What every Scan request of one read has in common. */
@Value
@Builder
public class ScanPlan implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String OPERATION = "Scan";
  private static final int MAX_EXPRESSION_BYTES = 4096;

  TableAddress address;

  /** Empty if they could not be found out. */
  List<String> keyNames;

  /** What to ask for, keys included. */
  List<String> attributes;

  boolean consistent;

  /** Null for full pages. */
  @Nullable Integer pageSize;

  /**
   * Fetches the page after a key.
   *
   * @throws IOException only for what may pass
   */
  public ItemPage fetch(WireClient wire, int segment, int segments, byte @Nullable [] after)
      throws IOException {
    String request = Json.text(json -> write(json, segment, segments, after));
    try {
      return new ItemPage(wire.call(OPERATION, request.getBytes(UTF_8)), keyNames);
    } catch (ServiceError e) {
      if (e.mayPass()) {
        throw e;
      }
      throw e.fatal(OPERATION, address);
    }
  }

  private void write(JsonGenerator json, int segment, int segments, byte @Nullable [] after)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("TableName", address.table());
    json.writeNumberField("Segment", segment);
    json.writeNumberField("TotalSegments", segments);
    json.writeBooleanField("ConsistentRead", consistent);
    if (pageSize != null) {
      json.writeNumberField("Limit", pageSize);
    }
    if (after != null) {
      json.writeFieldName("ExclusiveStartKey");
      json.writeRawValue(new String(after, UTF_8));
    }
    writeProjection(json);
    json.writeEndObject();
  }

  /** Every name is aliased, so none is read as a reserved word or a path. Too many ask for all. */
  private void writeProjection(JsonGenerator json) throws IOException {
    String expression =
        IntStream.range(0, attributes.size())
            .mapToObj(ScanPlan::alias)
            .collect(Collectors.joining(","));
    if (expression.length() <= MAX_EXPRESSION_BYTES) {
      json.writeStringField("ProjectionExpression", expression);
      json.writeObjectFieldStart("ExpressionAttributeNames");
      for (int i = 0; i < attributes.size(); i++) {
        json.writeStringField(alias(i), attributes.get(i));
      }
      json.writeEndObject();
    }
  }

  private static String alias(int index) {
    return "#" + Integer.toString(index, Character.MAX_RADIX);
  }
}
