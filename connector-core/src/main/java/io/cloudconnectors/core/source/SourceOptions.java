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
  public static final Option<String> TABLE_PATTERN =
      OptionBuilders.text(
          "table_pattern", "Reads every table whose whole name matches this regular expression.");
  static final Option<Boolean> NESTED_AS_JSON =
      Options.key("nested_as_json")
          .booleanType()
          .defaultValue(false)
          .withDescription("Gives maps, lists and rows as JSON text.");
  static final Option<Export.Names> COLUMN_NAMES =
      Options.key("column_names")
          .enumType(Export.Names.class)
          .defaultValue(Export.Names.STORED)
          .withDescription(
              "Whether fields keep their names, or get ones that SQL and Parquet take.");
  public static final Option<List<Map<String, Object>>> TABLE_LIST =
      Options.key("table_list")
          .type(new TypeReference<List<Map<String, Object>>>() {})
          .noDefaultValue()
          .withDescription("SeaTunnel's other name for tables_configs.");
  public static final Option<String> REPLAY_PATH =
      OptionBuilders.text(
          "replay_path",
          "A file or directory of a sink's dead letters, which are read in place of any table.");

  private static final Option<Long> READ_TIMEOUT_MS =
      Options.key("read_timeout_ms")
          .longType()
          .defaultValue(120_000L)
          .withDescription("How long a read may fail or go unanswered before the job fails.");

  public static final List<Option<?>> ALL =
      OptionBuilders.group(
          SCHEMA,
          TABLES_CONFIGS,
          TABLE_LIST,
          TABLE_PATTERN,
          NESTED_AS_JSON,
          COLUMN_NAMES,
          READ_TIMEOUT_MS,
          REPLAY_PATH,
          BadRowPolicy.ON_BAD_ROW,
          BadRowPolicy.DEAD_LETTER_PATH,
          BadRowPolicy.MAX_BAD_ROWS);

  private SourceOptions() {}

  /** Whether the job lists tables or gives a pattern, whatever their number turns out to be. */
  static boolean mayReadSeveral(JobOptions options) {
    return options.has(TABLES_CONFIGS) || options.has(TABLE_LIST) || options.has(TABLE_PATTERN);
  }

  /** The policy of a source's reads and control calls. */
  public static RetryPolicy retries(JobOptions options) {
    return RetryPolicy.within(options.atLeast(READ_TIMEOUT_MS, 1), READ_TIMEOUT_MS.key());
  }
}
