package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Field;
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
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Makes each field of a row an attribute. */
final class FieldItems implements Items {
  private final AttributeWriter.Member[] members;
  private final boolean[] skipsNull;
  private final boolean[] isSet;
  private final KeyField[] tableKeys;
  private final KeyField[] indexKeys;

  FieldItems(DynamoDbSinkSettings settings, TableKeys keys) {
    List<Field> fields = settings.fields();
    List<String> names = Field.names(fields);
    members = new AttributeWriter.Member[fields.size()];
    skipsNull = new boolean[members.length];
    isSet = new boolean[members.length];
    for (int i = 0; i < members.length; i++) {
      isSet[i] = settings.setColumns().contains(i);
      if (settings.vectorFormat() == DynamoDbSinkSettings.VectorFormat.LIST
          && fields.get(i).type().isFloatVector()) {
        members[i] = AttributeWriter.Member.numbers(fields.get(i));
      } else {
        members[i] =
            isSet[i]
                ? AttributeWriter.Member.set(fields.get(i))
                : new AttributeWriter.Member(fields.get(i));
      }
      // NULL is not allowed in an index key, but absence is.
      skipsNull[i] = settings.skipsNull().contains(i) || keys.limits().containsKey(names.get(i));
    }
    Function<String, KeyField> keyField =
        name -> new KeyField(fields.get(names.indexOf(name)), names.indexOf(name), keys);
    tableKeys = keys.names().stream().map(keyField).toArray(KeyField[]::new);
    indexKeys =
        names.stream()
            .filter(name -> keys.limits().containsKey(name) && !keys.names().contains(name))
            .map(keyField)
            .toArray(KeyField[]::new);
  }

  @Override
  public ItemKey key(SeaTunnelRow row) {
    Object[] parts = new Object[tableKeys.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = tableKeys[i].part(row);
    }
    return new ItemKey(parts);
  }

  @Override
  public void write(ItemOutput out, SeaTunnelRow row) throws IOException {
    checkIndexKeys(row);
    out.json().writeStartObject();
    for (int i = 0; i < members.length; i++) {
      if (!leavesOut(i, row.getField(i))) {
        members[i].write(out, row.getField(i));
      }
    }
    out.json().writeEndObject();
  }

  AttributeWriter.Member member(int field) {
    return members[field];
  }

  /** DynamoDB's only way to say that a set is empty is to have no such attribute. */
  boolean leavesOut(int field, @Nullable Object value) {
    return value == null
        ? skipsNull[field]
        : isSet[field] && value instanceof Object[] && ((Object[]) value).length == 0;
  }

  void checkIndexKeys(SeaTunnelRow row) {
    for (KeyField key : indexKeys) {
      if (row.getField(key.index) != null) {
        key.part(row);
      }
    }
  }

  @Override
  public String showKey(SeaTunnelRow row) {
    return ItemKey.show(Arrays.stream(tableKeys).map(key -> row.getField(key.index)));
  }

  /** A field that is a key of the table or of an index. */
  private static final class KeyField {
    private final Field field;
    private final int index;
    private final int limit;
    private final Function<Object, Object> toPart;

    KeyField(Field field, int index, TableKeys keys) {
      this.field = field;
      this.index = index;
      this.limit = Objects.requireNonNull(keys.limits().get(field.name()));
      this.toPart =
          ItemKey.partOf(keys.names().contains(field.name()) ? field.type().asKey() : field.type());
    }

    Object part(SeaTunnelRow row) {
      Object value = row.getField(index);
      try {
        if (value == null) {
          throw new BadValueException("a key cannot be null");
        }
        return checked(toPart.apply(value));
      } catch (ClassCastException e) {
        throw field.type().mismatch(Objects.requireNonNull(value)).in(field.name());
      } catch (BadValueException e) {
        throw e.in(field.name());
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
