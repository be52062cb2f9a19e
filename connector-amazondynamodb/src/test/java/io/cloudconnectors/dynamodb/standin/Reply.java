package io.cloudconnectors.dynamodb.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

/** An answer in DynamoDB's protocol. */
public record Reply(int status, JsonNode body) {
  public static final ObjectMapper JSON = new ObjectMapper();

  public static Reply error(int status, String code, String message) {
    return new Reply(
        status,
        JSON.createObjectNode()
            .put("__type", "com.amazonaws.dynamodb.v20120810#" + code)
            .put("message", message));
  }

  static Reply invalid(String message) {
    return error(400, "ValidationException", message);
  }
}
