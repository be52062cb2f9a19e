package io.cloudconnectors.datahub.source;

import com.aliyun.datahub.client.model.ShardEntry;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.datahub.client.Shard;
import io.cloudconnectors.datahub.client.TopicAddress;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.client.TopicDefinition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.common.constants.JobMode;
import org.jspecify.annotations.Nullable;

/** The plan for reading one topic. Each shard is a split, whose range is where its reading ends. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class DataHubSourceTable implements SourceTable {
  private static final long serialVersionUID = 1L;

  /** A shard gives one page per round trip, so many must be read at once. */
  private static final int CONCURRENCY = 16;

  /** A record takes up to 4 MB. */
  private static final ValueLimits LIMITS = new ValueLimits(4 << 20, ValueLimits.MICROSECONDS);

  TopicAddress topic;
  RecordLayout layout;
  Start start;
  int lifecycleDays;
  boolean bounded;

  /** It is null until the job's mode is known. */
  @Nullable List<Split> planned;

  static DataHubSourceTable plan(DataHubSourceSettings settings) {
    TopicAddress topic = settings.topic();
    try (TopicClient client = topic.open()) {
      TopicDefinition definition = client.withRetries("describe", client::describe);
      RecordLayout layout = RecordLayout.from(settings.options(), topic, definition);
      RecordDecoder.check(topic, layout);
      return new DataHubSourceTable(
          topic, layout, settings.start(), definition.lifecycleDays(), true, null);
    }
  }

  @Override
  public String name() {
    return topic.toString();
  }

  @Override
  public CatalogTable produced() {
    return layout.produced();
  }

  @Override
  public ValueLimits limits() {
    return LIMITS;
  }

  @Override
  public SourceTable in(JobMode mode) {
    boolean batch = mode == JobMode.BATCH;
    try (TopicClient client = topic.open()) {
      List<ShardEntry> shards = client.withRetries("list the shards of", client::shards);
      Map<String, Position> positions =
          start.positions(
              client, shards.stream().map(ShardEntry::getShardId).collect(Collectors.toList()));
      List<Split> splits = new ArrayList<>();
      for (ShardEntry shard : shards) {
        String id = shard.getShardId();
        long end =
            batch ? client.withRetries("read", new Shard(client, id)::end) : ShardCursor.ENDLESS;
        splits.add(split(shard, Objects.requireNonNull(positions.get(id)), end));
      }
      return new DataHubSourceTable(topic, layout, start, lifecycleDays, batch, splits);
    }
  }

  static Split split(ShardEntry shard, Position first, long end) {
    List<String> parents = shard.getParentShardIds();
    return Split.of(shard.getShardId(), ByteBuffer.allocate(Long.BYTES).putLong(end).array())
        .withParents(parents == null ? Collections.emptyList() : parents)
        .withPosition(first.toBytes());
  }

  static long end(Split split) {
    return ByteBuffer.wrap(split.range()).getLong();
  }

  @Override
  public boolean isBounded() {
    return bounded;
  }

  @Override
  public List<Split> splits(int parallelism) {
    return Objects.requireNonNull(planned, "The engine has not told the job's mode");
  }

  /** It counts sequence numbers. Where a shard's reading begins may be known only once it has. */
  @Override
  public long size(Split split) {
    return bounded ? Math.max(0, end(split) - Math.max(0, Position.of(split).next())) : 0;
  }

  @Override
  public int concurrency() {
    return CONCURRENCY;
  }

  @Override
  public boolean commits() {
    return start.subscription() != null;
  }

  @Override
  public SourceSession open() {
    return new DataHubSourceSession(this, topic.open());
  }
}
