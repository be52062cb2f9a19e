package io.cloudconnectors.dynamodb.sink;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** One of DynamoDB's ways to write: how a change is encoded, and how a batch of them is sent. */
interface WriteForm {
  BatchLimits limits();

  /** Whether an upsert replaces the whole item. */
  boolean replaces();

  void writeUpsert(ItemOutput out, ItemKey key, SeaTunnelRow row) throws IOException;

  void writeDelete(JsonGenerator json, ItemKey key) throws IOException;

  /** The call that sends this batch, which is also its IAM action. */
  String operation(Batch batch);

  byte[] body(Batch batch);
}
