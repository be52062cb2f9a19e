package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.option.TimeZoneOption;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.verify.VerifyOptions;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
import io.cloudconnectors.dynamodb.client.Capacity;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The AmazonDynamoDB sink and its options. */
public final class DynamoDbSinkFactory extends PipelineSinkFactory {
  static final Option<Integer> BATCH_SIZE =
      Options.key("batch_size")
          .intType()
          .defaultValue(BatchWrites.MAX_ITEMS)
          .withDescription("The most items in a request; a value above 25 means 25.");
  static final Option<Integer> MAX_RETRIES =
      Options.key("max_retries")
          .intType()
          .noDefaultValue()
          .withDescription(
              "How often a row is sent again after errors. Throttling does not count.");
  static final Option<Long> RETRY_BASE_DELAY_MS =
      Options.key("retry_base_delay_ms")
          .longType()
          .defaultValue(100L)
          .withDescription("The wait before the first retry; it doubles with each.");
  static final Option<Long> RETRY_MAX_DELAY_MS =
      Options.key("retry_max_delay_ms")
          .longType()
          .defaultValue(5_000L)
          .withDescription("The longest wait before a retry.");
  static final Option<DynamoDbSinkSettings.NullMode> NULL_MODE =
      Options.key("null_mode")
          .enumType(DynamoDbSinkSettings.NullMode.class)
          .defaultValue(DynamoDbSinkSettings.NullMode.NULL)
          .withDescription("Whether a null is stored as NULL, or its attribute is left out.");
  static final Option<List<String>> KEY_COLUMNS =
      Options.key("key_columns")
          .listType()
          .noDefaultValue()
          .withDescription(
              "The partition key and the sort key; by default the upstream primary key.");

  static final Option<DynamoDbSinkSettings.WriteMode> WRITE_MODE =
      Options.key("write_mode")
          .enumType(DynamoDbSinkSettings.WriteMode.class)
          .defaultValue(DynamoDbSinkSettings.WriteMode.PUT)
          .withDescription(
              "Whether a row replaces its item, sets only its own attributes, or never overwrites.");
  static final Option<List<String>> SET_COLUMNS =
      Options.key("set_columns")
          .listType()
          .noDefaultValue()
          .withDescription("The ARRAY fields that are stored as sets, and not as lists.");
  static final Option<DynamoDbSinkSettings.VectorFormat> VECTOR_FORMAT =
      Options.key("vector_format")
          .enumType(DynamoDbSinkSettings.VectorFormat.class)
          .defaultValue(DynamoDbSinkSettings.VectorFormat.BINARY)
          .withDescription(
              "Whether a vector is stored as bytes, or as the list that an index takes.");
  static final Option<Map<String, String>> KEY_TEMPLATES =
      Options.key("key_templates")
          .mapType()
          .noDefaultValue()
          .withDescription(
              "Attributes that are text with fields in braces, for keys of the table or of an index.");
  static final Option<String> VERSION_COLUMN =
      OptionBuilders.text(
          "version_column", "A field by which an older row loses to the stored item.");
  static final Option<String> ITEM_COLUMN =
      OptionBuilders.text("item_column", "The field that holds the whole item, as DynamoDB JSON.");

  public DynamoDbSinkFactory() {
    super(
        DynamoDbOptions.PLUGIN,
        DynamoDbOptions.ALL,
        BATCH_SIZE,
        MAX_RETRIES,
        RETRY_BASE_DELAY_MS,
        RETRY_MAX_DELAY_MS,
        NULL_MODE,
        KEY_COLUMNS,
        WRITE_MODE,
        SET_COLUMNS,
        VECTOR_FORMAT,
        KEY_TEMPLATES,
        VERSION_COLUMN,
        TimeZoneOption.TIME_ZONE,
        NewTable.TTL_ATTRIBUTE,
        NewTable.STREAM_VIEW_TYPE,
        NewTable.READ_CAPACITY_UNITS,
        NewTable.WRITE_CAPACITY_UNITS,
        NewTable.TAGS,
        ITEM_COLUMN,
        SinkOptions.IGNORE_DELETES,
        SinkOptions.ALLOW_PARTIAL_KEY,
        VerifyOptions.REPORT_PATH,
        VerifyOptions.RECHECK_AFTER_MS,
        VerifyOptions.ON_EXTRA_ROWS,
        Capacity.MAX_CAPACITY_UNITS,
        Capacity.MAX_CAPACITY_PERCENT);
  }

  @Override
  protected SinkTable table(JobOptions options, Upstream upstream) {
    return new DynamoDbSinkTable(DynamoDbSinkSettings.from(options, upstream));
  }

  @Override
  public Option<String> tableOption() {
    return DynamoDbOptions.TABLE;
  }

  @Override
  public List<Option<?>> required() {
    return OptionBuilders.group(DynamoDbOptions.TABLE);
  }
}
