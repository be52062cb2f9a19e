package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.Capacity;
import io.cloudconnectors.dynamodb.client.TableAddress;
import io.cloudconnectors.dynamodb.export.ExportOptions;
import io.cloudconnectors.dynamodb.stream.StreamOptions;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The AmazonDynamoDB source and its options. */
public final class DynamoDbSourceFactory extends PipelineSourceFactory {
  static final Option<Integer> SCAN_ITEM_LIMIT =
      Options.key("scan_item_limit")
          .intType()
          .noDefaultValue()
          .withDescription("The most items in a page; by default pages are a full 1 MB.");
  static final Option<Integer> PARALLEL_SCAN_THREADS =
      Options.key("parallel_scan_threads")
          .intType()
          .noDefaultValue()
          .withDescription(
              "The number of scan segments; by default chosen from parallelism and table size.");
  static final Option<Boolean> CONSISTENT_READ =
      Options.key("consistent_read")
          .booleanType()
          .defaultValue(false)
          .withDescription("Whether pages are read with strong consistency, at twice the cost.");

  static final Option<DynamoDbSourceSettings.ReadMode> READ_MODE =
      Options.key("read_mode")
          .enumType(DynamoDbSourceSettings.ReadMode.class)
          .defaultValue(DynamoDbSourceSettings.ReadMode.SNAPSHOT)
          .withDescription(
              "Whether the table's items are scanned or come from an export, and whether its changes are read.");
  static final Option<DynamoDbSourceSettings.StartMode> START_MODE =
      Options.key("start_mode")
          .enumType(DynamoDbSourceSettings.StartMode.class)
          .defaultValue(DynamoDbSourceSettings.StartMode.EARLIEST)
          .withDescription("Where read_mode = stream begins when the job has no checkpoint.");

  static final Option<Integer> INFER_SAMPLE_SIZE =
      Options.key("infer_sample_size")
          .intType()
          .defaultValue(10_000)
          .withDescription("How many items a schema is inferred from, if the job gives none.");
  static final Option<String> EXTRA_ATTRIBUTES_COLUMN =
      OptionBuilders.text(
          "extra_attributes_column",
          "A column for the attributes that the schema cannot hold, as JSON.");
  static final Option<String> ITEM_COLUMN =
      OptionBuilders.text("item_column", "A column for the whole item, as DynamoDB JSON.");
  static final Option<String> INDEX =
      OptionBuilders.text("index", "A secondary index to read in place of the table.");
  static final Option<String> KEY_CONDITION_EXPRESSION =
      OptionBuilders.text(
          "key_condition_expression", "Makes the read a Query of one partition key.");
  static final Option<String> FILTER_EXPRESSION =
      OptionBuilders.text(
          "filter_expression", "Which items the service returns of those that it reads.");
  static final Option<Object> EXPRESSION_ATTRIBUTE_NAMES =
      Options.key("expression_attribute_names")
          .objectType(Object.class)
          .noDefaultValue()
          .withDescription("The attributes behind the expressions' #names.");
  static final Option<Object> EXPRESSION_ATTRIBUTE_VALUES =
      Options.key("expression_attribute_values")
          .objectType(Object.class)
          .noDefaultValue()
          .withDescription("The values behind the expressions' :names.");

  public DynamoDbSourceFactory() {
    super(
        DynamoDbOptions.PLUGIN,
        DynamoDbOptions.ALL,
        Arrays.asList(StreamOptions.ALL, ExportOptions.ALL),
        SCAN_ITEM_LIMIT,
        PARALLEL_SCAN_THREADS,
        CONSISTENT_READ,
        READ_MODE,
        START_MODE,
        INFER_SAMPLE_SIZE,
        EXTRA_ATTRIBUTES_COLUMN,
        ITEM_COLUMN,
        INDEX,
        KEY_CONDITION_EXPRESSION,
        FILTER_EXPRESSION,
        EXPRESSION_ATTRIBUTE_NAMES,
        EXPRESSION_ATTRIBUTE_VALUES,
        Capacity.MAX_CAPACITY_UNITS,
        Capacity.MAX_CAPACITY_PERCENT);
  }

  @Override
  protected SourceTable table(JobOptions options) {
    return DynamoDbSourceTable.plan(DynamoDbSourceSettings.from(options));
  }

  @Override
  public Option<String> tableOption() {
    return DynamoDbOptions.TABLE;
  }

  @Override
  public List<String> tableNames(JobOptions options) {
    return TableAddress.namesOfAll(options, SourceOptions.retries(options));
  }
}
