package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.dynamodb.codec.AttributeWriter;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import java.util.List;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * What must hold of the stored item for a write to be applied. Its aliases begin with an
 * underscore, which no others do.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class Condition {
  static final String NAME = "#_c";
  private static final SerializedString VALUE = new SerializedString(":_c");

  private final String attribute;

  /** The index of the version's field; -1 if the item must not exist at all. */
  private final int version;

  private final AttributeWriter.@Nullable Member writer;

  /** Returns null if writes are unconditional. */
  static @Nullable Condition of(DynamoDbSinkSettings settings, List<String> keyNames) {
    Integer version = settings.versionColumn();
    if (version != null) {
      Field field = settings.fields().get(version);
      return new Condition(field.name(), version, new AttributeWriter.Member(field));
    }
    return settings.writeMode() == DynamoDbSinkSettings.WriteMode.INSERT
        ? new Condition(keyNames.get(0), -1, null)
        : null;
  }

  boolean hasValue() {
    return writer != null;
  }

  /** An equal version is written, so that a repeat and a delete of the stored version both pass. */
  void writeExpression(JsonGenerator json) throws IOException {
    json.writeStringField(
        "ConditionExpression",
        "attribute_not_exists("
            + NAME
            + ")"
            + (hasValue() ? " OR " + NAME + " <= " + VALUE.getValue() : ""));
  }

  void writeName(JsonGenerator json) throws IOException {
    json.writeStringField(NAME, attribute);
  }

  void writeValue(ItemOutput out, SeaTunnelRow row) throws IOException {
    if (writer != null) {
      if (row.getField(version) == null) {
        throw new BadValueException("version_column must not be null").in(attribute);
      }
      writer.writeAs(VALUE, out, row.getField(version));
    }
  }

  /** Writes all of it into a request that has no other expression. */
  void write(ItemOutput out, SeaTunnelRow row) throws IOException {
    JsonGenerator json = out.json();
    writeExpression(json);
    json.writeObjectFieldStart("ExpressionAttributeNames");
    writeName(json);
    json.writeEndObject();
    if (hasValue()) {
      json.writeObjectFieldStart("ExpressionAttributeValues");
      writeValue(out, row);
      json.writeEndObject();
    }
  }
}
