package io.cloudconnectors.core.source;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.report.BadRowPolicy;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.shade.com.fasterxml.jackson.core.type.TypeReference;

/** The options of every source. */
public final class SourceOptions {
  public static final Option<Map<String, Object>> SCHEMA =
      Options.key("schema")
          .type(new TypeReference<Map<String, Object>>() {})
          .noDefaultValue()
          .withDescription("The fields to read, and their types.");
  public static final Option<List<Map<String, Object>>> TABLES_CONFIGS =
      Options.key("tables_configs")
          .type(new TypeReference<List<Map<String, Object>>>() {})
          .noDefaultValue()
          .withDescription("Several tables. Each entry inherits the options that it does not set.");
  private static final Option<Long> READ_TIMEOUT_MS =
      Options.key("read_timeout_ms")
          .longType()
          .defaultValue(120_000L)
          .withDescription("How long a read may fail or go unanswered before the job fails.");

  public static final List<Option<?>> ALL =
      OptionBuilders.group(
          SCHEMA,
          TABLES_CONFIGS,
          READ_TIMEOUT_MS,
          BadRowPolicy.ON_BAD_ROW,
          BadRowPolicy.DEAD_LETTER_PATH,
          BadRowPolicy.MAX_BAD_ROWS);

  private SourceOptions() {}

  /** The policy of a source's reads and control calls. */
  public static RetryPolicy retries(JobOptions options) {
    return RetryPolicy.within(options.atLeast(READ_TIMEOUT_MS, 1), READ_TIMEOUT_MS.key());
  }
}
