package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.PipelineSourceFactory;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.dynamodb.DynamoDbOptions;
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
              "Whether the table's items are read, its changes, or one after the other.");
  static final Option<DynamoDbSourceSettings.StartMode> START_MODE =
      Options.key("start_mode")
          .enumType(DynamoDbSourceSettings.StartMode.class)
          .defaultValue(DynamoDbSourceSettings.StartMode.EARLIEST)
          .withDescription("Where read_mode = stream begins when the job has no checkpoint.");

  @Override
  public String factoryIdentifier() {
    return DynamoDbOptions.PLUGIN;
  }

  @Override
  protected List<Option<?>> options() {
    return DynamoDbOptions.and(
        SCAN_ITEM_LIMIT, PARALLEL_SCAN_THREADS, CONSISTENT_READ, READ_MODE, START_MODE);
  }

  @Override
  protected SourceTable table(JobOptions options) {
    return DynamoDbSourceTable.plan(DynamoDbSourceSettings.from(options));
  }
}
