package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Puts and deletes under a {@link Condition}. DynamoDB has no batch call for them, nor for updates.
 */
@RequiredArgsConstructor
class SingleWrites implements WriteForm {
  @Getter
  private final BatchLimits limits =
      BatchLimits.builder().entries(1).bytes(Integer.MAX_VALUE).build();

  private final String table;
  private final Items items;
  private final List<String> keyNames;

  @Getter(AccessLevel.PACKAGE)
  private final @Nullable Condition condition;

  @Override
  public boolean replaces() {
    return false;
  }

  @Override
  public boolean isConditional() {
    return condition != null;
  }

  @Override
  public void writeUpsert(ItemOutput out, ItemKey key, SeaTunnelRow row) throws IOException {
    begin(out.json());
    out.json().writeFieldName("Item");
    items.write(out, row);
    Objects.requireNonNull(condition).write(out, row);
    out.json().writeEndObject();
  }

  @Override
  public void writeDelete(ItemOutput out, ItemKey key, @Nullable SeaTunnelRow row)
      throws IOException {
    begin(out.json(), key);
    if (row != null && condition != null && condition.hasValue()) {
      condition.write(out, row);
    }
    out.json().writeEndObject();
  }

  private void begin(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("TableName", table);
    json.writeStringField("ReturnConsumedCapacity", "TOTAL");
  }

  final void begin(JsonGenerator json, ItemKey key) throws IOException {
    begin(json);
    json.writeFieldName("Key");
    key.write(json, keyNames);
  }

  String upsertOperation() {
    return "PutItem";
  }

  @Override
  public String operation(Batch batch) {
    return batch.entries().get(0) instanceof ItemEncoder.Delete ? "DeleteItem" : upsertOperation();
  }

  @Override
  public byte[] body(Batch batch) {
    return batch.entries().get(0).bytes();
  }
}
