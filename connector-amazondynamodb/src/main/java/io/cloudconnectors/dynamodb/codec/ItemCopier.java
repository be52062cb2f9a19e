package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.value.Numbers;
import io.cloudconnectors.core.value.Utf8;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies an item that arrives as DynamoDB JSON text. Every token is checked, so that the text can
 * only ever be one item, and a malformed one is a bad row and not a broken request.
 */
public final class ItemCopier {
  private ItemCopier() {}

  public static void copy(String text, ItemOutput out) throws IOException {
    try (JsonParser in = Json.FACTORY.createParser(text)) {
      in.nextToken();
      members(in, out, 1);
      require(in.nextToken() == null, "nothing after the item");
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new BadValueException(
          "the text is not an item in DynamoDB JSON, such as {\"id\":{\"S\":\"a\"}}");
    }
  }

  private static void members(JsonParser in, ItemOutput out, int depth) throws IOException {
    require(in.isExpectedStartObjectToken(), "an object of attributes");
    Set<String> names = new HashSet<>();
    out.json().writeStartObject();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      try {
        require(names.add(name), "each name once");
        out.count(Utf8.length(name));
        out.json().writeFieldName(name);
        in.nextToken();
        attribute(in, out, depth);
      } catch (BadValueException e) {
        throw e.in(name);
      }
    }
    out.json().writeEndObject();
  }

  private static void attribute(JsonParser in, ItemOutput out, int depth) throws IOException {
    AttributeWriter.checkDepth(depth);
    require(in.isExpectedStartObjectToken(), "a type and a value, such as {\"S\":\"a\"}");
    Tag tag = Tag.enter(in);
    out.json().writeStartObject();
    out.json().writeFieldName(tag.name());
    if (tag == Tag.M) {
      members(in, out, depth + 1);
    } else if (tag == Tag.L || tag.member() != null) {
      elements(in, out, tag.member(), depth + 1);
    } else {
      scalar(in, out, tag);
    }
    require(in.nextToken() == JsonToken.END_OBJECT, "one type");
    out.json().writeEndObject();
  }

  private static void elements(JsonParser in, ItemOutput out, @Nullable Tag member, int depth)
      throws IOException {
    require(in.isExpectedStartArrayToken(), "an array");
    out.json().writeStartArray();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      if (member == null) {
        out.count(1);
        attribute(in, out, depth);
      } else {
        scalar(in, out, member);
      }
    }
    out.json().writeEndArray();
  }

  private static void scalar(JsonParser in, ItemOutput out, Tag tag) throws IOException {
    if (tag == Tag.BOOL || tag == Tag.NULL) {
      require(in.currentToken().isBoolean(), "true or false");
      out.count(1);
      out.json().writeBoolean(in.getBooleanValue());
      return;
    }
    require(in.hasToken(JsonToken.VALUE_STRING), "a value in quotes");
    if (tag == Tag.B) {
      AttributeWriter.binary(out, in.getBinaryValue());
    } else if (tag == Tag.S) {
      AttributeWriter.string(out, in.getText());
    } else {
      out.count(1);
      out.json().writeString(DynamoDbNumbers.text(Numbers.toDecimal(in.getText())));
    }
  }

  private static void require(boolean found, String what) {
    if (!found) {
      throw new BadValueException("DynamoDB JSON must have " + what + " here");
    }
  }
}
