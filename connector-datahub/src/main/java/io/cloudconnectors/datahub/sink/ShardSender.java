package io.cloudconnectors.datahub.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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

  ShardSender(TopicClient client, TopicDefinition definition) throws IOException {
    super(client, definition);
    this.routes = Routes.of(client.shards(), definition.extending());
  }

  @Override
  public BatchLimits limits() {
    return LIMITS;
  }

  /** Records without a key share one destination, and each batch of them goes to the next shard. */
  @Override
  public @Nullable Object destination(Entry entry) {
    return entry.key() == null ? null : routes.shardOf(((PendingRecord) entry).hash());
  }

  @Override
  void put(Batch batch, int sentWidth) throws IOException {
    long startedAt = System.nanoTime();
    String shard = (String) batch.destination();
    if (shard == null) {
      relistUnlessSince(startedAt - RELIST_INTERVAL);
      shard = routes.shardAt(turn.getAndIncrement());
    }
    try {
      client.put(shard, PendingRecord.frame(batch.entries(), sentWidth, false));
      batch.allStored();
    } catch (ServiceFailure failure) {
      if (isAboutTheShard(failure)) {
        relistUnlessSince(startedAt);
      }
      throw ofPut(failure, sentWidth);
    }
  }

  @Override
  SessionState state() {
    return definition.extending() ? new KeyedShards() : SessionState.NONE;
  }

  /**
   * The shards over which an extending topic's keys are spread, as their ids with spaces between.
   */
  private final class KeyedShards implements SessionState {
    @Override
    public byte[] snapshot() {
      return String.join(" ", routes.keyed()).getBytes(UTF_8);
    }

    /** Shards are only ever added, so a topic that lacks one of these has been replaced. */
    @Override
    public Optional<String> restore(byte[] saved) {
      List<String> shards = Arrays.asList(new String(saved, UTF_8).split(" ", -1));
      synchronized (ShardSender.this) {
        if (routes.keyed().equals(shards) || !routes.keyed().containsAll(shards)) {
          return Optional.empty();
        }
        routes = routes.keyedBy(shards);
        return Optional.of("keys would move to the shards that the topic has gained");
      }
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
