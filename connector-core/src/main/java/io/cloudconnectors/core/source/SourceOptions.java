package io.cloudconnectors.core.source;

import io.cloudconnectors.core.option.Declare;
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
  static final Option<List<Map<String, Object>>> TABLES_CONFIGS =
      Options.key("tables_configs")
          .type(new TypeReference<List<Map<String, Object>>>() {})
          .noDefaultValue()
          .withDescription("Several tables. Each entry inherits the options that it does not set.");
  public static final Option<Long> READ_TIMEOUT_MS =
      Options.key("read_timeout_ms")
          .longType()
          .defaultValue(120_000L)
          .withDescription("How long a read may fail or go unanswered before the job fails.");

  static final List<Option<?>> ALL =
      Declare.group(
          SCHEMA,
          TABLES_CONFIGS,
          READ_TIMEOUT_MS,
          BadRowPolicy.ON_BAD_ROW,
          BadRowPolicy.DEAD_LETTER_PATH,
          BadRowPolicy.MAX_BAD_ROWS);

  private SourceOptions() {}
}
