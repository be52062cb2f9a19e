package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.datahub.DataHubOptions;
import io.cloudconnectors.datahub.client.TopicAddress;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The DataHub source and its options. */
public final class DataHubSourceFactory extends PipelineSourceFactory {
  static final Option<Start.Mode> START_MODE =
      Options.key("start_mode")
          .enumType(Start.Mode.class)
          .defaultValue(Start.Mode.EARLIEST)
          .withDescription("Where a job begins to read when it has no checkpoint.");
  static final Option<String> START_TIMESTAMP =
      OptionBuilders.text(
          "start_timestamp", "The time to begin at, as a date and time or epoch milliseconds.");
  static final Option<String> SUBSCRIPTION_ID =
      OptionBuilders.text(
          "subscription_id", "The subscription that receives the positions of each checkpoint.");
  static final Option<RecordLayout.Format> FORMAT =
      Options.key("format")
          .enumType(RecordLayout.Format.class)
          .noDefaultValue()
          .withDescription("How the records of a BLOB topic are read.");
  static final Option<String> SHARD_FIELD =
      OptionBuilders.text("shard_field", "Adds a field of this name with the record's shard.");
  static final Option<String> BATCH_INDEX_FIELD =
      OptionBuilders.text(
          "batch_index_field", "Adds a field of this name with the record's index in its batch.");
  static final Option<String> SEQUENCE_FIELD =
      OptionBuilders.text(
          "sequence_field", "Adds a field of this name with the record's number in its shard.");
  static final Option<String> SYSTEM_TIME_FIELD =
      OptionBuilders.text(
          "system_time_field", "Adds a field of this name with the time the record was stored.");

  public DataHubSourceFactory() {
    super(
        DataHubOptions.PLUGIN,
        DataHubOptions.ALL,
        START_MODE,
        START_TIMESTAMP,
        SUBSCRIPTION_ID,
        FORMAT,
        SHARD_FIELD,
        SEQUENCE_FIELD,
        BATCH_INDEX_FIELD,
        SYSTEM_TIME_FIELD);
  }

  @Override
  protected SourceTable table(JobOptions options) {
    return DataHubSourceTable.plan(DataHubSourceSettings.from(options));
  }

  @Override
  public Option<String> tableOption() {
    return DataHubOptions.TOPIC;
  }

  @Override
  public List<Option<?>> required() {
    return OptionBuilders.group(DataHubOptions.ENDPOINT, DataHubOptions.PROJECT);
  }

  @Override
  public List<String> tableNames(JobOptions options) {
    return TopicAddress.namesOfAll(options, SourceOptions.retries(options));
  }
}
