package io.cloudconnectors.datahub.source;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.model.SubscriptionOffset;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.datahub.client.TopicClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** One reader's or enumerator's connection to a topic. */
@RequiredArgsConstructor
final class DataHubSourceSession implements SourceSession {
  /** A shard that opens while the job runs is owed from its very first record. */
  private static final Position FIRST_RECORD = new Position(0, Position.UNKNOWN);

  private final DataHubSourceTable table;
  private final TopicClient client;

  @Override
  public Cursor cursor(Split split) {
    return new ShardCursor(
        client,
        split.name(),
        new RecordDecoder(table.topic(), table.layout()),
        table.lifecycleDays(),
        Position.of(split),
        DataHubSourceTable.end(split));
  }

  @Override
  public List<Split> discover(byte[] state, Set<String> known) throws IOException {
    return client.shards().stream()
        .map(shard -> DataHubSourceTable.split(shard, FIRST_RECORD, ShardCursor.ENDLESS))
        .collect(Collectors.toList());
  }

  /** The checkpoint is the truth, so the subscription is taken over and overwritten. */
  @Override
  public void commit(List<Split> moved) throws IOException {
    String subscription = Objects.requireNonNull(table.start().subscription());
    List<Split> splits =
        moved.stream()
            .filter(split -> Position.of(split).next() != Position.UNKNOWN)
            .collect(Collectors.toList());
    if (splits.isEmpty()) {
      return;
    }
    Map<String, SubscriptionOffset> offsets =
        client.takeOver(
            subscription, splits.stream().map(Split::name).collect(Collectors.toList()));
    for (Split split : splits) {
      SubscriptionOffset offset = Objects.requireNonNull(offsets.get(split.name()));
      offset.setSequence(Position.of(split).next() - 1);
      offset.setBatchIndex(Math.max(0, Position.of(split).readOfLast() - 1));
      offset.setTimestamp(Position.of(split).time());
    }
    try {
      client.commit(subscription, offsets);
    } catch (ServiceFailure failure) {
      if (failure.hasCode(
          ErrorCode.OFFSET_SESSION_CHANGED,
          ErrorCode.OFFSET_SESSION_CLOSED,
          ErrorCode.OFFSET_RESETED)) {
        throw failure.as(ServiceFailure.Kind.TRANSIENT);
      }
      throw failure;
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
