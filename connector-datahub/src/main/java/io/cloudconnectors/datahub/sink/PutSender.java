package io.cloudconnectors.datahub.sink;

import com.aliyun.datahub.client.common.ErrorCode;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.io.IOException;
import java.util.Collections;

/** What the two ways of putting records share: the topic's width, and what a put's errors mean. */
abstract class PutSender implements Sender {
  final TopicClient client;
  final TopicDefinition definition;
  private volatile int width;

  PutSender(TopicClient client, TopicDefinition definition) {
    this.client = client;
    this.definition = definition;
    this.width = definition.width();
  }

  /** Picks the shards itself if the account may list them, and else leaves that to the service. */
  static PutSender of(
      TopicClient client, TopicDefinition definition, DataHubSinkSettings settings) {
    return client.withRetries(
        "list the shards of",
        () -> {
          try {
            return new ShardSender(client, definition);
          } catch (ServiceFailure failure) {
            if (!failure.hasCode(ErrorCode.NO_PERMISSION)) {
              throw failure;
            }
            if (definition.extending() && !settings.keyFields().isEmpty()) {
              throw new ServiceFailure(
                  ServiceFailure.Kind.FATAL,
                  failure.getMessage()
                      + ", which keys need on a topic that grows by extending, or give up their"
                      + " order with partition_keys = []");
            }
            return new TopicSender(client, definition);
          }
        });
  }

  /** Sends the records with so many values each. */
  abstract void put(Batch batch, int sentWidth) throws IOException;

  SessionState state() {
    return SessionState.NONE;
  }

  @Override
  public void send(Batch batch) throws IOException {
    put(batch, width);
  }

  static boolean isAboutTheShard(ServiceFailure failure) {
    return failure.hasCode(
        ErrorCode.INVALID_SHARD_OPERATION, ErrorCode.NO_SUCH_SHARD, "InvalidShardId");
  }

  /** What a failure means when it is the answer to a put. */
  ServiceFailure ofPut(ServiceFailure failure, int sentWidth) throws IOException {
    if (isAboutTheShard(failure)) {
      return failure.as(ServiceFailure.Kind.TRANSIENT);
    }
    // The service has been known to give either code for a record with too few values.
    if (failure.hasCode(ErrorCode.MALFORMED_RECORD, ErrorCode.INVALID_PARAMETER)) {
      return failure.as(
          widenedBeyond(sentWidth) ? ServiceFailure.Kind.TRANSIENT : ServiceFailure.Kind.BAD_ROW);
    }
    return failure;
  }

  /** Whether fields have been appended to the topic. */
  private synchronized boolean widenedBeyond(int sentWidth) throws IOException {
    if (width == sentWidth) {
      TopicDefinition now = client.describe();
      if (Collections.indexOfSubList(now.fields(), definition.fields()) != 0
          || now.isBlob() != definition.isBlob()) {
        throw new ServiceFailure(
            ServiceFailure.Kind.FATAL,
            "it was replaced by a topic with other fields; start the job again");
      }
      width = now.width();
    }
    return width > sentWidth;
  }
}
