package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.report.BadRowPolicy;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The options of every sink. */
public final class SinkOptions {
  static final Option<Long> FLUSH_INTERVAL_MS =
      Options.key("flush_interval_ms")
          .longType()
          .defaultValue(200L)
          .withDescription("How long a row waits for its batch to fill.");
  static final Option<Integer> MAX_IN_FLIGHT_REQUESTS =
      Options.key("max_in_flight_requests")
          .intType()
          .defaultValue(256)
          .withDescription("The most requests that one sink task has open.");
  static final Option<Long> MAX_BUFFERED_BYTES =
      Options.key("max_buffered_bytes")
          .longType()
          .defaultValue(32L << 20)
          .withDescription("The most memory that one sink task's unstored rows take.");
  private static final Option<Long> WRITE_TIMEOUT_MS =
      Options.key("write_timeout_ms")
          .longType()
          .defaultValue(120_000L)
          .withDescription("How long after its first attempt a row must be stored.");
  private static final Option<Integer> LATE_WRITE_MS =
      Options.key("late_write_ms")
          .intType()
          .defaultValue(30_000)
          .withDescription(
              "How long a key's next change waits for a request that went unanswered.");

  public static final Option<Integer> MULTI_TABLE_SINK_REPLICA =
      Options.key("multi_table_sink_replica")
          .intType()
          .defaultValue(1)
          .withDescription("How many threads encode rows in one sink task.");
  public static final Option<SinkSettings.SchemaMode> SCHEMA_SAVE_MODE =
      Options.key("schema_save_mode")
          .enumType(SinkSettings.SchemaMode.class)
          .defaultValue(SinkSettings.SchemaMode.CREATE_SCHEMA_WHEN_NOT_EXIST)
          .withDescription("What to do about the table's definition at start.");
  public static final Option<SinkSettings.DataMode> DATA_SAVE_MODE =
      Options.key("data_save_mode")
          .enumType(SinkSettings.DataMode.class)
          .defaultValue(SinkSettings.DataMode.APPEND_DATA)
          .withDescription("What to do about the table's rows at start.");

  static final Option<SinkSettings.OnSchemaChange> ON_SCHEMA_CHANGE =
      Options.key("on_schema_change")
          .enumType(SinkSettings.OnSchemaChange.class)
          .defaultValue(SinkSettings.OnSchemaChange.FOLLOW)
          .withDescription("Whether an upstream ALTER TABLE is followed, or fails the job.");
  static final Option<Double> MAX_ROWS_PER_SECOND =
      Options.key("max_rows_per_second")
          .doubleType()
          .noDefaultValue()
          .withDescription("The most rows that the whole job sends to each table in a second.");

  public static final Option<SinkMode> SINK_MODE =
      Options.key("sink_mode")
          .enumType(SinkMode.class)
          .defaultValue(SinkMode.WRITE)
          .withDescription(
              "Whether rows are written, only costed, compared with the table, or written where they differ.");

  /** Only the sinks that apply changelogs declare this one. */
  public static final Option<Boolean> IGNORE_DELETES =
      Options.key("ignore_deletes")
          .booleanType()
          .defaultValue(false)
          .withDescription("Only ever upsert: skip DELETE and UPDATE_BEFORE rows.");

  /** Only the sinks that keep one row for each key declare this one. */
  public static final Option<Boolean> ALLOW_PARTIAL_KEY =
      Options.key("allow_partial_key")
          .booleanType()
          .defaultValue(false)
          .withDescription(
              "Let rows that differ in the rest of upstream's key overwrite each other.");

  /** The engine's own option. */
  static final Option<Integer> PARALLELISM = Options.key("parallelism").intType().noDefaultValue();

  public static final List<Option<?>> ALL =
      OptionBuilders.group(
          SINK_MODE,
          FLUSH_INTERVAL_MS,
          MAX_IN_FLIGHT_REQUESTS,
          MAX_BUFFERED_BYTES,
          WRITE_TIMEOUT_MS,
          LATE_WRITE_MS,
          MULTI_TABLE_SINK_REPLICA,
          SCHEMA_SAVE_MODE,
          DATA_SAVE_MODE,
          ON_SCHEMA_CHANGE,
          MAX_ROWS_PER_SECOND,
          BadRowPolicy.ON_BAD_ROW,
          BadRowPolicy.DEAD_LETTER_PATH,
          BadRowPolicy.MAX_BAD_ROWS);

  private SinkOptions() {}

  /**
   * The policy of a sink's writes and control calls, which only {@code write_timeout_ms} bounds.
   */
  public static RetryPolicy retries(JobOptions options) {
    return RetryPolicy.within(options.atLeast(WRITE_TIMEOUT_MS, 1), WRITE_TIMEOUT_MS.key())
        .withLateMillis(options.atLeast(LATE_WRITE_MS, 0));
  }

  /** The same, bounded also by the connector's own option if the job sets that. */
  public static RetryPolicy retries(JobOptions options, Option<Integer> maxRetries) {
    return options.has(maxRetries)
        ? retries(options).limitedTo(options.atLeast(maxRetries, 0), maxRetries.key())
        : retries(options);
  }
}
