package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.option.TimeZoneOption;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.verify.VerifyOptions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The GoogleBigtable sink and its options. */
public final class BigtableSinkFactory extends PipelineSinkFactory {
  static final Option<Map<String, String>> COLUMN_FAMILY =
      Options.key("column_family")
          .mapType()
          .noDefaultValue()
          .withDescription(
              "The family of each field named, and under all_columns that of the rest.");

  static final Option<List<String>> MAP_COLUMNS =
      Options.key("map_columns")
          .listType()
          .noDefaultValue()
          .withDescription("The MAP fields that are each a family, with a column for each key.");

  static final Option<String> VERSION_COLUMN =
      OptionBuilders.text("version_column", "The field that gives the cells' timestamp.");

  static final Option<VersionColumn.Unit> VERSION_UNIT =
      Options.key("version_unit")
          .enumType(VersionColumn.Unit.class)
          .noDefaultValue()
          .withDescription("What a BIGINT in version_column counts since 1970.");

  static final Option<String> GC_RULE =
      OptionBuilders.text(
          "gc_rule", "The garbage-collection rule of the families that the sink creates.");

  static final Option<BigtableSinkSettings.NullMode> NULL_MODE =
      Options.key("null_mode")
          .enumType(BigtableSinkSettings.NullMode.class)
          .defaultValue(BigtableSinkSettings.NullMode.SKIP)
          .withDescription("Whether a null is no cell, an empty one, or deletes the stored one.");

  static final Option<BigtableSinkSettings.DeleteMode> DELETE_MODE =
      Options.key("delete_mode")
          .enumType(BigtableSinkSettings.DeleteMode.class)
          .defaultValue(BigtableSinkSettings.DeleteMode.COLUMNS)
          .withDescription("Whether a DELETE removes the job's own columns, or the whole row.");
  static final Option<String> ROWKEY_TEMPLATE =
      OptionBuilders.text(
          "rowkey_template",
          "The row key as text with fields in braces, in place of rowkey_column.");
  static final Option<Integer> BATCH_MUTATION_SIZE =
      Options.key("batch_mutation_size")
          .intType()
          .defaultValue(5000)
          .withDescription("The most rows in one request.");

  private final Clock clock;

  public BigtableSinkFactory() {
    this(Clock.systemUTC());
  }

  BigtableSinkFactory(Clock clock) {
    super(
        BigtableOptions.PLUGIN,
        BigtableOptions.ALL,
        COLUMN_FAMILY,
        MAP_COLUMNS,
        VERSION_COLUMN,
        VERSION_UNIT,
        GC_RULE,
        SinkOptions.ALLOW_PARTIAL_KEY,
        VerifyOptions.REPORT_PATH,
        VerifyOptions.RECHECK_AFTER_MS,
        VerifyOptions.ON_EXTRA_ROWS,
        TimeZoneOption.TIME_ZONE,
        NULL_MODE,
        DELETE_MODE,
        ROWKEY_TEMPLATE,
        BATCH_MUTATION_SIZE,
        SinkOptions.IGNORE_DELETES);
    this.clock = clock;
  }

  @Override
  protected SinkTable table(JobOptions options, Upstream upstream) {
    return new BigtableSinkTable(BigtableSinkSettings.from(options, upstream), clock);
  }

  @Override
  public Option<String> tableOption() {
    return BigtableOptions.TABLE;
  }

  @Override
  public List<Option<?>> required() {
    return OptionBuilders.group(
        BigtableOptions.PROJECT_ID, BigtableOptions.INSTANCE_ID, BigtableOptions.TABLE);
  }
}
