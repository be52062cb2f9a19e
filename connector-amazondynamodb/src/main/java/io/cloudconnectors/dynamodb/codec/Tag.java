package io.cloudconnectors.dynamodb.codec;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.value.FieldType;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The name under which DynamoDB JSON gives an attribute's value, which tells its type. */
public enum Tag {
  S("a string"),
  N("a number"),
  B("a binary"),
  BOOL("a boolean"),
  NULL("a null"),
  M("a map"),
  L("a list"),
  SS("a string set"),
  NS("a number set"),
  BS("a binary set");

  private static final Map<String, Tag> BY_NAME =
      Arrays.stream(values()).collect(Collectors.toMap(Tag::name, tag -> tag));

  private final String meaning;

  Tag(String meaning) {
    this.meaning = meaning;
  }

  /** What values of this kind are stored as. */
  public static Tag of(FieldType.Kind kind) {
    switch (kind) {
      case NULL:
        return NULL;
      case BOOLEAN:
        return BOOL;
      case BYTES:
      case VECTOR:
        return B;
      case ARRAY:
        return L;
      case MAP:
      case ROW:
        return M;
      default:
        return kind.isNumber() ? N : S;
    }
  }

  /** Steps from the start of an attribute to the first token of its value. */
  public static Tag enter(JsonParser json) throws IOException {
    Tag tag = BY_NAME.get(json.nextFieldName());
    if (tag == null) {
      throw new JsonParseException(json, "An attribute has no known type");
    }
    json.nextToken();
    return tag;
  }

  /** The type of a set's members; null for anything else. */
  @Nullable Tag member() {
    switch (this) {
      case SS:
        return S;
      case NS:
        return N;
      case BS:
        return B;
      default:
        return null;
    }
  }

  /** Whether a key, or a set's member, can be of this type. */
  public boolean isKeyType() {
    return this == S || this == N || this == B;
  }

  public String described() {
    return meaning + " (" + name() + ")";
  }
}
