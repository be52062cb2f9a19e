package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.failure.Backoff;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamZone;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.client.TopicAddress;
import java.io.Serializable;
import java.util.List;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** The sink's options for one upstream table. */
@Value
@Builder
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class DataHubSinkSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Backoff BACKOFF = new Backoff(250, 5_000);
  private static final int MAX_SHARDS = 256;
  private static final int MAX_LIFECYCLE_DAYS = 7;

  TopicAddress topic;
  FieldType rowType;
  List<Integer> keyFields;
  @Nullable String rowKindField;
  UpstreamZone zone;

  // These two describe a topic that is created.
  int shardCount;
  int lifecycleDays;

  static DataHubSinkSettings from(JobOptions options, Upstream upstream) {
    return from(
        options,
        upstream,
        TopicAddress.from(
            options,
            upstream.fillIn(options, DataHubOptions.TOPIC),
            SinkOptions.retries(options, DataHubSinkFactory.RETRY_TIMES).withBackoff(BACKOFF)));
  }

  static DataHubSinkSettings from(JobOptions options, Upstream upstream, TopicAddress topic) {
    if (options.get(SinkOptions.DATA_SAVE_MODE) == SinkSettings.DataMode.DROP_DATA
        && options.get(SinkOptions.SCHEMA_SAVE_MODE) != SinkSettings.SchemaMode.RECREATE_SCHEMA) {
      throw options.invalid(DataHubAdmin.CANNOT_EMPTY);
    }
    return builder()
        .topic(topic)
        .rowType(upstream.rowType())
        .keyFields(keyFields(options, upstream))
        .rowKindField(options.find(DataHubSinkFactory.ROW_KIND_FIELD))
        .zone(UpstreamZone.from(options, upstream))
        .shardCount(upTo(options, DataHubSinkFactory.SHARD_COUNT, MAX_SHARDS))
        .lifecycleDays(upTo(options, DataHubSinkFactory.LIFECYCLE_DAYS, MAX_LIFECYCLE_DAYS))
        .build();
  }

  private static List<Integer> keyFields(JobOptions options, Upstream upstream) {
    if (options.has(DataHubSinkFactory.PARTITION_KEYS)) {
      return upstream.indexesOf(options, DataHubSinkFactory.PARTITION_KEYS);
    }
    for (String key : upstream.primaryKey()) {
      if (Field.indexOf(upstream.fields(), key) < 0) {
        throw options.invalid(
            "the primary key of "
                + upstream.name()
                + " includes "
                + Excerpt.quoted(key)
                + ", but the rows have only "
                + Excerpt.of(Field.names(upstream.fields()))
                + "; keep that field upstream, or set partition_keys to the fields that keep rows"
                + " in order, or to [] for no order");
      }
    }
    return upstream.indexesOf(upstream.primaryKey(), options, DataHubSinkFactory.PARTITION_KEYS);
  }

  private static int upTo(JobOptions options, Option<Integer> option, int most) {
    int value = options.atLeast(option, 1);
    if (value > most) {
      throw options.invalid(
          "option " + option.key() + " must be at most " + most + ", not " + value);
    }
    return value;
  }
}
