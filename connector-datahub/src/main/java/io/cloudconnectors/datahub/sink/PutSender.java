package io.cloudconnectors.datahub.sink;

import com.aliyun.datahub.client.common.ErrorCode;
import io.cloudconnectors.core.Backoff;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.Outcome;
import io.cloudconnectors.core.sink.RetryPolicy;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.datahub.client.Refusal;
import io.cloudconnectors.datahub.client.Setback;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.io.IOException;
import java.util.Collections;
import java.util.function.Function;

/** What the two ways of putting records share: the topic's width, and what each error means. */
abstract class PutSender implements Sender {
  private static final Backoff BACKOFF = new Backoff(250, 5_000);

  final TopicClient client;
  final TopicDefinition definition;
  private final int maxRetries;
  private volatile int width;

  PutSender(TopicClient client, TopicDefinition definition, int maxRetries) {
    this.client = client;
    this.definition = definition;
    this.maxRetries = maxRetries;
    this.width = definition.width();
  }

  /** Picks the shards itself if the account may list them, and else leaves that to the service. */
  static PutSender of(
      TopicClient client, TopicDefinition definition, DataHubSinkSettings settings) {
    return client.patiently(
        "list the shards of",
        () -> {
          try {
            return new ShardSender(client, definition, settings.maxRetries());
          } catch (Refusal refusal) {
            if (!refusal.is(ErrorCode.NO_PERMISSION)) {
              throw refusal;
            }
            if (definition.extending() && !settings.keyFields().isEmpty()) {
              throw new Refusal(
                  ErrorCode.NO_PERMISSION,
                  refusal
                      + ", which keys need on a topic that grows by extending, or give up their"
                      + " order with partition_keys = []");
            }
            return new TopicSender(client, definition, settings.maxRetries());
          }
        });
  }

  /** Sends the records with so many values each, and reports their outcomes. */
  abstract void put(Batch batch, int sentWidth) throws IOException;

  @Override
  public RetryPolicy retries() {
    return new RetryPolicy(maxRetries, DataHubSinkFactory.RETRY_TIMES.key(), BACKOFF);
  }

  @Override
  public void send(Batch batch) {
    try {
      put(batch, width);
    } catch (IOException e) {
      batch.reportAll(outcomeOf(e));
    }
  }

  static boolean isAboutTheShard(Refusal refusal) {
    return refusal.is(ErrorCode.INVALID_SHARD_OPERATION, ErrorCode.NO_SUCH_SHARD, "InvalidShardId");
  }

  /**
   * Throws a refusal that must fail the job.
   *
   * @param malformed the outcome if what was sent is at fault
   */
  Outcome outcomeOf(Refusal refusal, int sentWidth, Function<String, Outcome> malformed) {
    if (isAboutTheShard(refusal)) {
      return Outcome.postponed(refusal.toString());
    }
    // The service has been known to give either code for a record with too few values.
    if (!refusal.is(ErrorCode.MALFORMED_RECORD, ErrorCode.INVALID_PARAMETER)) {
      throw refusal;
    }
    try {
      return widenedBeyond(sentWidth)
          ? Outcome.postponed(refusal.toString())
          : malformed.apply(refusal.toString());
    } catch (IOException e) {
      return outcomeOf(e);
    }
  }

  static Outcome outcomeOf(IOException e) {
    String reason = String.valueOf(e.getMessage());
    switch (e instanceof Setback ? ((Setback) e).kind() : Setback.Kind.UNREACHABLE) {
      case THROTTLED:
        return Outcome.throttled(reason);
      case UNREACHABLE:
        return Outcome.postponed(reason);
      default:
        return Outcome.retry(reason);
    }
  }

  /** Whether fields have been appended to the topic. */
  private synchronized boolean widenedBeyond(int sentWidth) throws IOException {
    if (width == sentWidth) {
      TopicDefinition now = client.describe();
      if (Collections.indexOfSubList(now.fields(), definition.fields()) != 0
          || now.isBlob() != definition.isBlob()) {
        throw new Refusal("it was replaced by a topic with other fields; start the job again");
      }
      width = now.width();
    }
    return width > sentWidth;
  }
}
