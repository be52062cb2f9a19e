package io.cloudconnectors.dynamodb.client;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import lombok.Builder;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** Which items a read asks for: the job's index and expressions, as the service takes them. */
@Value
@Builder
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class Selection implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Selection ALL =
      builder().names(Collections.emptyMap()).values(Collections.emptyMap()).build();

  @Nullable String index;
  @Nullable String keyCondition;
  @Nullable String filter;

  /** The names are held by placeholder, such as "#s". */
  Map<String, String> names;

  /** The values are held by placeholder, such as ":v", and each is DynamoDB JSON. */
  Map<String, String> values;

  public boolean isQuery() {
    return keyCondition != null;
  }

  /** Writes all of a request's members but the names, which the projection shares. */
  void write(JsonGenerator json) throws IOException {
    if (index != null) {
      json.writeStringField("IndexName", index);
    }
    if (keyCondition != null) {
      json.writeStringField("KeyConditionExpression", keyCondition);
    }
    if (filter != null) {
      json.writeStringField("FilterExpression", filter);
    }
    if (!values.isEmpty()) {
      json.writeObjectFieldStart("ExpressionAttributeValues");
      for (Map.Entry<String, String> value : values.entrySet()) {
        json.writeFieldName(value.getKey());
        json.writeRawValue(value.getValue());
      }
      json.writeEndObject();
    }
  }
}
