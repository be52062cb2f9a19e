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

  @Override
  public String factoryIdentifier() {
    return DynamoDbOptions.PLUGIN;
  }

  @Override
  protected List<Option<?>> options() {
    return DynamoDbOptions.and(SCAN_ITEM_LIMIT, PARALLEL_SCAN_THREADS, CONSISTENT_READ);
  }

  @Override
  protected SourceTable table(JobOptions options) {
    return DynamoDbSourceTable.plan(DynamoDbSourceSettings.from(options));
  }
}
