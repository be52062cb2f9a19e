package io.cloudconnectors.dynamodb.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Puts and deletes, up to 25 in one BatchWriteItem call. */
final class BatchWrites implements WriteForm {
  static final int MAX_ITEMS = 25;

  /**
   * The service takes 16 MB, but large items go faster spread over more requests, and G1 is slow
   * with arrays from 512 KB on.
   */
  static final int MAX_BYTES = 480 << 10;

  private static final SerializedString PUT = new SerializedString("PutRequest");
  private static final SerializedString ITEM = new SerializedString("Item");
  private static final byte[] TAIL = "]},\"ReturnConsumedCapacity\":\"TOTAL\"}".getBytes(UTF_8);

  private final Items items;
  private final List<String> keyNames;
  private final byte[] head;
  @Getter private final BatchLimits limits;

  BatchWrites(DynamoDbSinkSettings settings, Items items, List<String> keyNames) {
    this.items = items;
    this.keyNames = keyNames;
    this.head =
        ("{\"RequestItems\":{"
                + Json.text(json -> json.writeString(settings.address().table()))
                + ":[")
            .getBytes(UTF_8);
    this.limits = BatchLimits.builder().entries(settings.batchSize()).bytes(MAX_BYTES).build();
  }

  @Override
  public boolean replaces() {
    return true;
  }

  @Override
  public void writeUpsert(ItemOutput out, ItemKey key, SeaTunnelRow row) throws IOException {
    JsonGenerator json = out.json();
    json.writeStartObject();
    json.writeFieldName(PUT);
    json.writeStartObject();
    json.writeFieldName(ITEM);
    items.write(out, row);
    json.writeEndObject();
    json.writeEndObject();
  }

  @Override
  public void writeDelete(ItemOutput out, ItemKey key, @Nullable SeaTunnelRow row)
      throws IOException {
    writeDelete(out.json(), key, keyNames);
  }

  static void writeDelete(JsonGenerator json, ItemKey key, List<String> keyNames)
      throws IOException {
    json.writeStartObject();
    json.writeObjectFieldStart("DeleteRequest");
    json.writeFieldName("Key");
    key.write(json, keyNames);
    json.writeEndObject();
    json.writeEndObject();
  }

  @Override
  public String operation(Batch batch) {
    return "BatchWriteItem";
  }

  @Override
  public byte[] body(Batch batch) {
    int commas = batch.entries().size() - 1;
    ByteBuffer body =
        ByteBuffer.allocate(head.length + batch.bytes() + commas + TAIL.length).put(head);
    for (Entry entry : batch.entries()) {
      if (body.position() > head.length) {
        body.put((byte) ',');
      }
      body.put(entry.bytes());
    }
    return body.put(TAIL).array();
  }
}
