package io.cloudconnectors.dynamodb.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * An object or an array of DynamoDB JSON where it stands in a request or a reply. It is parsed only
 * as far as it is asked for.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class RawJson {
  private final byte[] bytes;
  private final int from;
  private final int to;

  /**
   * The object or array at the parser's token, which is left at its last. The parser reads the
   * bytes from this offset on.
   */
  public static RawJson at(JsonParser json, byte[] bytes, int offset) throws IOException {
    int from = offset + Json.offset(json);
    json.skipChildren();
    return new RawJson(bytes, from, offset + Json.offset(json) + 1);
  }

  /** The same for each member of the object at the parser's token. */
  public static Map<String, RawJson> members(JsonParser json, byte[] bytes, int offset)
      throws IOException {
    Map<String, RawJson> members = new LinkedHashMap<>(32);
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      members.put(name, at(json, bytes, offset));
    }
    return members;
  }

  /**
   * The members of an attribute that is a map, or the elements of a list under their indexes in
   * brackets; null for any other.
   */
  @Nullable Map<String, RawJson> parts() throws IOException {
    try (JsonParser json = Json.parserAt(bytes, from)) {
      Tag tag = Tag.enter(json);
      if (tag != Tag.L) {
        return tag == Tag.M ? members(json, bytes, from) : null;
      }
      Map<String, RawJson> elements = new LinkedHashMap<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.put("[" + elements.size() + "]", at(json, bytes, from));
      }
      return elements;
    }
  }

  Tag tag() throws IOException {
    try (JsonParser json = Json.parserAt(bytes, from)) {
      return Tag.enter(json);
    }
  }

  /**
   * The value of an attribute that has no parts, in a form that is equal exactly when DynamoDB's
   * values are. A set is a Set of such.
   */
  public Object value() throws IOException {
    try (JsonParser json = Json.parserAt(bytes, from)) {
      Tag tag = Tag.enter(json);
      Tag member = tag.member();
      if (member == null) {
        return scalar(tag, json);
      }
      Set<Object> members = new HashSet<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        members.add(scalar(member, json));
      }
      return members;
    }
  }

  private static Object scalar(Tag tag, JsonParser json) throws IOException {
    switch (tag) {
      case S:
        return json.getText();
      case N:
        return DynamoDbNumbers.canonical(json.getText());
      case B:
        return ByteBuffer.wrap(json.getBinaryValue());
      case BOOL:
        return json.getBooleanValue();
      default:
        json.skipChildren();
        return tag;
    }
  }

  boolean isSpelledLike(RawJson other) {
    if (to - from != other.to - other.from) {
      return false;
    }
    for (int i = 0; i < to - from; i++) {
      if (bytes[from + i] != other.bytes[other.from + i]) {
        return false;
      }
    }
    return true;
  }

  /** Its text, on one line. */
  @Override
  public String toString() {
    return new String(bytes, from, to - from, UTF_8).replace('\n', ' ').replace('\r', ' ');
  }
}
