package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.stream.ChangeStreamTable;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The GoogleBigtable source and its options. */
public final class BigtableSourceFactory extends PipelineSourceFactory {
  static final Option<String> START_ROWKEY =
      OptionBuilders.text("start_rowkey", "The first key to read.");

  static final Option<String> END_ROWKEY =
      OptionBuilders.text("end_rowkey", "The key before which to stop.");

  // These two are untyped because a list of text would be trimmed, and spaces count in a key.
  static final Option<Object> ROWKEY_PREFIXES =
      Options.key("rowkey_prefixes")
          .objectType(Object.class)
          .noDefaultValue()
          .withDescription("Read the keys that begin with one of these.");

  static final Option<Object> ROWKEY_RANGES =
      Options.key("rowkey_ranges")
          .objectType(Object.class)
          .noDefaultValue()
          .withDescription("Read the keys in these ranges, each a block with start and end.");

  static final Option<KeySelection.Spelling> BOUND_ENCODING =
      Options.key("bound_encoding")
          .enumType(KeySelection.Spelling.class)
          .defaultValue(KeySelection.Spelling.TEXT)
          .withDescription("Whether the job spells bounds and prefixes as text or in hex.");

  static final Option<String> ROWKEY_REGEX =
      OptionBuilders.text(
          "rowkey_regex", "Read only the keys that this RE2 pattern matches whole.");

  static final Option<Long> START_TIMESTAMP =
      Options.key("start_timestamp")
          .longType()
          .noDefaultValue()
          .withDescription("Read only cells from this time on, in microseconds.");

  static final Option<Long> END_TIMESTAMP =
      Options.key("end_timestamp")
          .longType()
          .noDefaultValue()
          .withDescription("Read only cells before this time, in microseconds.");

  static final Option<Integer> MAX_VERSIONS =
      Options.key("max_versions")
          .intType()
          .defaultValue(1)
          .withDescription("The most versions of a cell to consider; a field gets the newest.");

  static final Option<Long> SCAN_ROW_LIMIT =
      Options.key("scan_row_limit")
          .longType()
          .defaultValue(-1L)
          .withDescription("The most rows of each split, if above 0.");

  private static final Option<ReadMode> READ_MODE =
      Options.key("read_mode")
          .enumType(ReadMode.class)
          .defaultValue(ReadMode.SNAPSHOT)
          .withDescription(
              "Whether the table's rows are read, its changes, or one after the other.");
  private static final Option<StartMode> START_MODE =
      Options.key("start_mode")
          .enumType(StartMode.class)
          .defaultValue(StartMode.EARLIEST)
          .withDescription("Where read_mode = stream begins when the job has no checkpoint.");

  enum ReadMode {
    SNAPSHOT,
    STREAM,
    SNAPSHOT_AND_STREAM
  }

  enum StartMode {
    EARLIEST,
    LATEST
  }

  public BigtableSourceFactory() {
    super(
        BigtableOptions.PLUGIN,
        BigtableOptions.ALL,
        READ_MODE,
        START_MODE,
        START_ROWKEY,
        END_ROWKEY,
        ROWKEY_PREFIXES,
        ROWKEY_RANGES,
        BOUND_ENCODING,
        ROWKEY_REGEX,
        START_TIMESTAMP,
        END_TIMESTAMP,
        MAX_VERSIONS,
        SCAN_ROW_LIMIT);
  }

  @Override
  protected SourceTable table(JobOptions options) {
    ReadMode mode = options.get(READ_MODE);
    if (mode != ReadMode.STREAM && options.has(START_MODE)) {
      throw options.invalid("option start_mode needs read_mode = stream");
    }
    for (Option<?> narrowing :
        Arrays.asList(
            START_ROWKEY,
            END_ROWKEY,
            ROWKEY_PREFIXES,
            ROWKEY_RANGES,
            ROWKEY_REGEX,
            START_TIMESTAMP,
            END_TIMESTAMP,
            MAX_VERSIONS,
            SCAN_ROW_LIMIT,
            BigtableOptions.AUTHORIZED_VIEW_ID)) {
      if (mode != ReadMode.SNAPSHOT && options.has(narrowing)) {
        throw options.invalid(
            "option "
                + narrowing.key()
                + " needs read_mode = snapshot, since a stream has the changes of the whole table");
      }
    }
    BigtableSourceTable rows = BigtableSourceTable.plan(BigtableSourceSettings.from(options));
    return mode == ReadMode.SNAPSHOT
        ? rows
        : ChangeStreamTable.plan(
            rows,
            mode == ReadMode.STREAM
                ? ChangeStreamTable.Start.valueOf(options.get(START_MODE).name())
                : ChangeStreamTable.Start.SNAPSHOT);
  }

  @Override
  public Option<String> tableOption() {
    return BigtableOptions.TABLE;
  }

  @Override
  public List<Option<?>> required() {
    return OptionBuilders.group(BigtableOptions.PROJECT_ID, BigtableOptions.INSTANCE_ID);
  }

  @Override
  public List<String> tableNames(JobOptions options) {
    return TableAddress.idsOfAll(options, SourceOptions.retries(options));
  }
}
