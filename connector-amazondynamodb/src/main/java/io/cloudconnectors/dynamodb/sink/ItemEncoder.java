package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.cloudconnectors.core.BadValueException;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.sink.Changelog;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Utf8;
import io.cloudconnectors.dynamodb.codec.AttributeWriter;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Turns rows into the put and delete requests of a BatchWriteItem call. */
final class ItemEncoder implements Changelog.Changes {
  private static final SerializedString PUT = new SerializedString("PutRequest");
  private static final SerializedString ITEM = new SerializedString("Item");

  private final ItemOutput out = new ItemOutput();
  private final String action;
  private final TableKeys keys;
  private final AttributeWriter.Member[] members;
  private final boolean[] skipsNull;
  private final KeyField[] tableKeys;
  private final KeyField[] indexKeys;

  ItemEncoder(DynamoDbSinkSettings settings, TableKeys keys) {
    List<Field> fields = settings.fields();
    List<String> names = Field.names(fields);
    this.action = "write to " + settings.address();
    this.keys = keys;
    this.members =
        fields.stream().map(AttributeWriter.Member::new).toArray(AttributeWriter.Member[]::new);
    this.skipsNull = new boolean[members.length];
    for (int i = 0; i < members.length; i++) {
      // NULL is not allowed in an index key, but absence is.
      skipsNull[i] =
          settings.nullMode() == DynamoDbSinkSettings.NullMode.SKIP
              || keys.limits().containsKey(names.get(i));
    }
    Function<String, KeyField> keyField =
        name ->
            new KeyField(
                name,
                names.indexOf(name),
                fields.get(names.indexOf(name)).type(),
                Objects.requireNonNull(keys.limits().get(name)));
    this.tableKeys = keys.names().stream().map(keyField).toArray(KeyField[]::new);
    this.indexKeys =
        names.stream()
            .filter(name -> keys.limits().containsKey(name) && !keys.names().contains(name))
            .map(keyField)
            .toArray(KeyField[]::new);
  }

  List<Integer> keyFields() {
    return Arrays.stream(tableKeys).map(key -> key.index).collect(Collectors.toList());
  }

  @Override
  public Entry upsert(SeaTunnelRow row) {
    try {
      ItemKey key = keyOf(row);
      for (KeyField indexKey : indexKeys) {
        if (row.getField(indexKey.index) != null) {
          indexKey.part(row);
        }
      }
      return entry(key, out.capture(json -> writePut(json, row)));
    } catch (BadValueException e) {
      throw badRow(row, e);
    }
  }

  private void writePut(JsonGenerator json, SeaTunnelRow row) throws IOException {
    json.writeStartObject();
    json.writeFieldName(PUT);
    json.writeStartObject();
    json.writeFieldName(ITEM);
    json.writeStartObject();
    for (int i = 0; i < members.length; i++) {
      Object value = row.getField(i);
      if (value != null || !skipsNull[i]) {
        members[i].write(out, value);
      }
    }
    json.writeEndObject();
    json.writeEndObject();
    json.writeEndObject();
  }

  @Override
  public Entry delete(SeaTunnelRow row) {
    try {
      return delete(keyOf(row));
    } catch (BadValueException e) {
      throw badRow(row, e);
    }
  }

  Entry delete(ItemKey key) {
    return entry(
        key,
        out.capture(
            json -> {
              json.writeStartObject();
              json.writeObjectFieldStart("DeleteRequest");
              json.writeFieldName("Key");
              key.write(json, keys.names());
              json.writeEndObject();
              json.writeEndObject();
            }));
  }

  /** If the job's idea of the key were too narrow, superseding would drop distinct items. */
  private Entry entry(ItemKey key, byte[] request) {
    return new Entry(key, request, 1, keys.described());
  }

  private ItemKey keyOf(SeaTunnelRow row) {
    Object[] parts = new Object[tableKeys.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = tableKeys[i].part(row);
    }
    return new ItemKey(parts);
  }

  private ConnectorException badRow(SeaTunnelRow row, BadValueException cause) {
    return ConnectorException.badRow(
        action, ItemKey.show(Arrays.stream(tableKeys).map(key -> row.getField(key.index))), cause);
  }

  /** A field that is a key of the table or of an index. */
  private static final class KeyField {
    private final String name;
    private final int index;
    private final FieldType type;
    private final int limit;
    private final Function<Object, Object> toPart;

    KeyField(String name, int index, FieldType type, int limit) {
      this.name = name;
      this.index = index;
      this.type = type;
      this.limit = limit;
      this.toPart = ItemKey.partOf(type);
    }

    Object part(SeaTunnelRow row) {
      Object value = row.getField(index);
      try {
        if (value == null) {
          throw new BadValueException("a key cannot be null");
        }
        return checked(toPart.apply(value));
      } catch (ClassCastException e) {
        throw type.mismatch(Objects.requireNonNull(value)).in(name);
      } catch (BadValueException e) {
        throw e.in(name);
      }
    }

    private Object checked(Object part) {
      if (part instanceof Number) {
        return part;
      }
      int bytes =
          part instanceof String ? Utf8.length((String) part) : ((ByteBuffer) part).remaining();
      if (bytes == 0) {
        throw new BadValueException("a key of the table or of an index cannot be empty");
      }
      if (bytes > limit) {
        throw new BadValueException(
            "this key takes " + bytes + " bytes, and DynamoDB's limit is " + limit);
      }
      return part;
    }
  }
}
