package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.io.IOException;
import java.util.Map;

/**
 * Has the service find each record's shard, for an account that may not list them. Such a put may
 * store a later record and refuse an earlier one, so it holds one record of a key at most.
 */
final class TopicSender extends PutSender {
  /**
   * The backlog is a few batches, and those of one key leave at a record per round trip. Larger
   * batches would make a checkpoint wait for minutes behind a busy key.
   */
  private static final BatchLimits LIMITS =
      BatchLimits.builder().entries(200).bytes(128 << 10).build();

  TopicSender(TopicClient client, TopicDefinition definition) {
    super(client, definition);
  }

  @Override
  public BatchLimits limits() {
    return LIMITS;
  }

  @Override
  void put(Batch batch, int sentWidth) throws IOException {
    Map<Integer, ServiceFailure> failures;
    try {
      failures =
          client.route(
              PendingRecord.frame(batch.entries(), sentWidth, true), batch.entries().size());
    } catch (ServiceFailure failure) {
      throw ofPut(failure, sentWidth);
    }
    for (int i = 0; i < batch.entries().size(); i++) {
      if (!failures.containsKey(i)) {
        batch.stored(i);
      }
    }
    for (Map.Entry<Integer, ServiceFailure> failure : failures.entrySet()) {
      batch.failed(failure.getKey(), ofPut(failure.getValue(), sentWidth));
    }
  }
}
