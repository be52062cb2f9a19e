package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.datahub.DataHubOptions;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The DataHub sink and its options. */
public final class DataHubSinkFactory extends PipelineSinkFactory {
  static final Option<Integer> RETRY_TIMES =
      Options.key("retryTimes")
          .intType()
          .noDefaultValue()
          .withDescription("How often a request is repeated after a server error or no reply.");
  static final Option<List<String>> PARTITION_KEYS =
      Options.key("partition_keys")
          .listType()
          .noDefaultValue()
          .withDescription("The fields whose values keep rows on one shard and in order.");
  static final Option<String> ROW_KIND_FIELD =
      OptionBuilders.text("row_kind_field", "A field of the topic that receives each row's kind.");
  static final Option<Integer> SHARD_COUNT =
      Options.key("shard_count")
          .intType()
          .defaultValue(4)
          .withDescription("The shards of a topic that the sink creates.");
  static final Option<Integer> LIFECYCLE_DAYS =
      Options.key("lifecycle_days")
          .intType()
          .defaultValue(3)
          .withDescription("How long a topic that the sink creates keeps its records.");

  public DataHubSinkFactory() {
    super(
        DataHubOptions.PLUGIN,
        DataHubOptions.ALL,
        RETRY_TIMES,
        PARTITION_KEYS,
        ROW_KIND_FIELD,
        SHARD_COUNT,
        LIFECYCLE_DAYS);
  }

  @Override
  protected SinkTable table(JobOptions options, Upstream upstream) {
    return new DataHubSinkTable(DataHubSinkSettings.from(options, upstream));
  }

  @Override
  public Option<String> tableOption() {
    return DataHubOptions.TOPIC;
  }

  @Override
  public List<Option<?>> required() {
    return OptionBuilders.group(
        DataHubOptions.ENDPOINT, DataHubOptions.PROJECT, DataHubOptions.TOPIC);
  }
}
