package io.cloudconnectors.dynamodb.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.Json;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** The ways in which an item becomes a row. */
public final class ItemReaders {
  private ItemReaders() {}

  /** Reads the fields that the job declares. */
  public static ItemReader declared(List<Field> fields) {
    AttributeReader.Members members = new AttributeReader.Members(fields);
    return (json, source) -> members.read(json);
  }

  /** Reads the fields that a sample has shown, and refuses an item that has more to it. */
  public static ItemReader inferred(List<Field> fields) {
    AttributeReader.Members members =
        new AttributeReader.Members(fields, AttributeReader.Fit.EXACT);
    return (json, source) -> {
      try {
        return members.read(json);
      } catch (BadValueException e) {
        throw new BadValueException(
            e.getMessage()
                + "; the table has changed since the schema was inferred: give a schema, or set extra_attributes_column");
      }
    };
  }

  /** Reads the fields, and then the whole item as it stands. */
  public static ItemReader withItem(List<Field> fields) {
    AttributeReader.Members members = new AttributeReader.Members(fields);
    return (json, source) -> {
      int start = Json.offset(json);
      Object[] values = Arrays.copyOf(members.read(json).getFields(), fields.size() + 1);
      values[fields.size()] = new String(source, start, Json.offset(json) + 1 - start, UTF_8);
      return new SeaTunnelRow(values);
    };
  }

  /**
   * Reads the fields, and then a JSON object of the attributes that they cannot hold whole, or null
   * if there are none. A key must fit its field.
   */
  public static ItemReader withExtras(List<Field> fields, boolean inferred, List<String> keyNames) {
    AttributeReader.Members members =
        new AttributeReader.Members(
            fields, inferred ? AttributeReader.Fit.EXACT : AttributeReader.Fit.WHOLE);
    return (json, source) -> {
      @Nullable Object[] values = new Object[fields.size() + 1];
      Map<String, Integer> extras = new LinkedHashMap<>();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        int start = Json.offset(json);
        int depth = Json.depth(json);
        try {
          members.readMember(json, name, values);
        } catch (BadValueException e) {
          if (keyNames.contains(name) && Field.names(fields).contains(name)) {
            throw e;
          }
          Json.leave(json, depth);
          extras.put(name, start);
        }
      }
      values[fields.size()] = extras.isEmpty() ? null : PlainJson.object(source, extras);
      return new SeaTunnelRow(values);
    };
  }
}
