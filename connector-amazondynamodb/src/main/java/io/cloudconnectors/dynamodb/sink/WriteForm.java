package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.dynamodb.codec.ItemKey;
import io.cloudconnectors.dynamodb.codec.ItemOutput;
import java.io.IOException;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** One of DynamoDB's ways to write: how a change is encoded, and how a batch of them is sent. */
interface WriteForm {
  BatchLimits limits();

  /** Whether an upsert replaces the whole item. */
  boolean replaces();

  /**
   * Whether a write may lose to the stored item, so that it does not make earlier ones needless.
   */
  default boolean isConditional() {
    return false;
  }

  void writeUpsert(ItemOutput out, ItemKey key, SeaTunnelRow row) throws IOException;

  /** The row is null for a delete that no row has asked for. */
  void writeDelete(ItemOutput out, ItemKey key, @Nullable SeaTunnelRow row) throws IOException;

  /** The call that sends this batch, which is also its IAM action. */
  String operation(Batch batch);

  byte[] body(Batch batch);
}
