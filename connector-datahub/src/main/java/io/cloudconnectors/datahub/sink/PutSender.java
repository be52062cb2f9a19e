package io.cloudconnectors.datahub.sink;

import com.aliyun.datahub.client.common.ErrorCode;
import io.cloudconnectors.core.Backoff;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Outcome;
import io.cloudconnectors.core.sink.RetryPolicy;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.datahub.client.Refusal;
import io.cloudconnectors.datahub.client.Setback;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Puts each batch to one shard. Such a put stores all its records or none, which keeps a key's
 * records in order where a put that the service routes could store the later and refuse the
 * earlier.
 */
final class PutSender implements Sender {
  /**
   * The limit is 4 MB, and Alibaba advises 512 KB. But a batch fills for every shard at once, and
   * larger ones keep rows long enough to leave the processor's caches and burden the collector. A
   * shard at its 5 MB a second gets 40 of these, of the 2,000 that it may.
   */
  private static final BatchLimits LIMITS =
      BatchLimits.builder().entries(10_000).bytes(128 << 10).runs(true).build();

  private static final Backoff BACKOFF = new Backoff(250, 5_000);

  /** Nothing tells a writer that shards were added. */
  private static final long RELIST_INTERVAL = TimeUnit.MINUTES.toNanos(1);

  private final TopicClient client;
  private final TopicDefinition definition;
  private final int maxRetries;
  private final AtomicInteger turn = new AtomicInteger(ThreadLocalRandom.current().nextInt());
  private volatile Routes routes;
  private volatile long listedAt = System.nanoTime();
  private volatile int width;

  PutSender(TopicClient client, TopicDefinition definition, int maxRetries) {
    this.client = client;
    this.definition = definition;
    this.maxRetries = maxRetries;
    this.routes =
        client.patiently(
            "list the shards of", () -> Routes.of(client.shards(), definition.extending()));
    this.width = definition.width();
  }

  @Override
  public BatchLimits limits() {
    return LIMITS;
  }

  @Override
  public RetryPolicy retries() {
    return new RetryPolicy(maxRetries, DataHubSinkFactory.RETRY_TIMES.key(), BACKOFF);
  }

  /** Records without a key share one lane, and each batch of them goes to the next shard. */
  @Override
  public @Nullable Object lane(Entry entry) {
    return entry.key() == null ? null : routes.shardOf(((PendingRecord) entry).hash());
  }

  @Override
  public void send(Batch batch) {
    batch.reportAll(attempt(batch));
  }

  private Outcome attempt(Batch batch) {
    long startedAt = System.nanoTime();
    int sentWidth = width;
    try {
      if (batch.lane() == null) {
        relistUnlessSince(startedAt - RELIST_INTERVAL);
      }
      String shard =
          batch.lane() == null ? routes.shardAt(turn.getAndIncrement()) : (String) batch.lane();
      try {
        client.put(shard, PendingRecord.frame(batch.entries(), sentWidth));
        return Outcome.STORED;
      } catch (Refusal refusal) {
        return recover(refusal, startedAt, sentWidth);
      }
    } catch (Setback setback) {
      return outcomeOf(setback);
    } catch (IOException e) {
      return Outcome.postponed(String.valueOf(e.getMessage()));
    }
  }

  private Outcome recover(Refusal refusal, long startedAt, int sentWidth) throws IOException {
    if (refusal.is(ErrorCode.INVALID_SHARD_OPERATION, ErrorCode.NO_SUCH_SHARD, "InvalidShardId")) {
      relistUnlessSince(startedAt);
      return Outcome.postponed(refusal.toString());
    }
    // The service has been known to give either code for a record with too few values.
    if (refusal.is(ErrorCode.MALFORMED_RECORD, ErrorCode.INVALID_PARAMETER)) {
      return widenedBeyond(sentWidth)
          ? Outcome.postponed(refusal.toString())
          : Outcome.suspect(refusal.toString());
    }
    throw refusal;
  }

  private static Outcome outcomeOf(Setback setback) {
    switch (setback.kind()) {
      case THROTTLED:
        return Outcome.throttled(setback.reason());
      case UNREACHABLE:
        return Outcome.postponed(setback.reason());
      default:
        return Outcome.retry(setback.reason());
    }
  }

  private void relistUnlessSince(long time) throws IOException {
    if (listedAt - time < 0) {
      // One listing at a time, so that an older one never replaces a newer.
      synchronized (this) {
        if (listedAt - time < 0) {
          long now = System.nanoTime();
          routes = Routes.of(client.shards(), definition.extending()).after(routes);
          listedAt = now;
        }
      }
    }
  }

  /** Whether fields have been appended to the topic. */
  private synchronized boolean widenedBeyond(int sentWidth) throws IOException {
    if (width == sentWidth) {
      TopicDefinition now = client.describe();
      if (Collections.indexOfSubList(now.fields(), definition.fields()) != 0
          || now.isBlob() != definition.isBlob()) {
        throw new Refusal("", "it was replaced by a topic with other fields; start the job again");
      }
      width = now.width();
    }
    return width > sentWidth;
  }
}
