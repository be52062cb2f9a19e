package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.codec.ItemCopier;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Takes each item whole from one field, as DynamoDB JSON. The service checks its keys. */
@RequiredArgsConstructor
final class ColumnItems implements Items {
  private final Field field;
  private final int index;
  private final List<String> keyNames;

  @Override
  public ItemKey key(SeaTunnelRow row) {
    ItemKey key = findKey(row);
    if (key == null) {
      // If the item is malformed, that is the cause to name.
      ItemOutput scratch = new ItemOutput();
      scratch.capture(json -> write(scratch, row));
      throw new BadValueException(
              "the item lacks one of the keys " + keyNames + ", or has one that is no S, N or B")
          .in(field.name());
    }
    return key;
  }

  private @Nullable ItemKey findKey(SeaTunnelRow row) {
    try (JsonParser json = Json.FACTORY.createParser(text(row))) {
      json.nextToken();
      ItemKey key = ItemKey.read(json, keyNames);
      return key.isWhole() ? key : null;
    } catch (IOException | IllegalArgumentException | BadValueException malformed) {
      return null;
    }
  }

  @Override
  public void write(ItemOutput out, SeaTunnelRow row) throws IOException {
    try {
      ItemCopier.copy(text(row), out);
    } catch (BadValueException e) {
      throw e.in(field.name());
    }
  }

  private String text(SeaTunnelRow row) {
    Object value = row.getField(index);
    if (!(value instanceof String)) {
      throw value == null
          ? new BadValueException("an item cannot be null")
          : field.type().mismatch(value);
    }
    return (String) value;
  }

  @Override
  public String showKey(SeaTunnelRow row) {
    return Objects.toString(findKey(row), "unknown");
  }
}
