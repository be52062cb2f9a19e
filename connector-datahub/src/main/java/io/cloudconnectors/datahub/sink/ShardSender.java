package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Outcome;
import io.cloudconnectors.datahub.client.Refusal;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Puts each batch to one shard. Such a put stores all its records or none, so it can hold a run of
 * one key's records and keep their order.
 */
final class ShardSender extends PutSender {
  /**
   * The limits are 10,000 records and 4 MB, and Alibaba advises 512 KB. But a batch fills for every
   * shard at once, and more records would wait long enough to leave the processor's caches. G1 is
   * slow with arrays from 512 KB on.
   */
  private static final BatchLimits LIMITS =
      BatchLimits.builder().entries(1_200).bytes(480 << 10).runs(true).build();

  /** Nothing tells a writer that shards were added. */
  private static final long RELIST_INTERVAL = TimeUnit.MINUTES.toNanos(1);

  private final AtomicInteger turn = new AtomicInteger(ThreadLocalRandom.current().nextInt());
  private volatile Routes routes;
  private volatile long listedAt = System.nanoTime();

  ShardSender(TopicClient client, TopicDefinition definition, int maxRetries) throws IOException {
    super(client, definition, maxRetries);
    this.routes = Routes.of(client.shards(), definition.extending());
  }

  @Override
  public BatchLimits limits() {
    return LIMITS;
  }

  /** Records without a key share one lane, and each batch of them goes to the next shard. */
  @Override
  public @Nullable Object lane(Entry entry) {
    return entry.key() == null ? null : routes.shardOf(((PendingRecord) entry).hash());
  }

  @Override
  void put(Batch batch, int sentWidth) throws IOException {
    long startedAt = System.nanoTime();
    String shard = (String) batch.lane();
    if (shard == null) {
      relistUnlessSince(startedAt - RELIST_INTERVAL);
      shard = routes.shardAt(turn.getAndIncrement());
    }
    try {
      client.put(shard, PendingRecord.frame(batch.entries(), sentWidth, false));
      batch.reportAll(Outcome.STORED);
    } catch (Refusal refusal) {
      if (isAboutTheShard(refusal)) {
        relistUnlessSince(startedAt);
      }
      batch.reportAll(outcomeOf(refusal, sentWidth, Outcome::suspect));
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
}
