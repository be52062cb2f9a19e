package io.cloudconnectors.bigtable;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.option.TimeFormats;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;

/** The options of both the source and the sink. */
public final class BigtableOptions {
  public static final String PLUGIN = "GoogleBigtable";

  public static final Option<String> PROJECT_ID =
      OptionBuilders.text("project_id", "The Google Cloud project.");

  public static final Option<String> INSTANCE_ID =
      OptionBuilders.text("instance_id", "The Bigtable instance.");

  public static final Option<String> TABLE = OptionBuilders.text("table", "The table's id.");

  public static final Option<String> CREDENTIALS_PATH =
      OptionBuilders.text(
          "credentials_path", "A JSON key file; without it, application default credentials.");

  public static final Option<String> CREDENTIALS_JSON =
      OptionBuilders.text(
          "credentials_json", "The text of a JSON key file, in place of credentials_path.");
  public static final Option<String> QUOTA_PROJECT_ID =
      OptionBuilders.text("quota_project_id", "The project whose quota the calls use.");
  public static final Option<String> UNIVERSE_DOMAIN =
      OptionBuilders.text("universe_domain", "The domain of a cloud other than googleapis.com.");
  public static final Option<String> APP_PROFILE_ID =
      OptionBuilders.text("app_profile_id", "The app profile of reads and writes.");

  public static final Option<String> AUTHORIZED_VIEW_ID =
      OptionBuilders.text(
          "authorized_view_id", "The authorized view through which rows are read and written.");

  public static final Option<String> ENDPOINT =
      OptionBuilders.text("endpoint", "The host and port of the data API, reached over TLS.");

  public static final Option<String> ADMIN_ENDPOINT =
      OptionBuilders.text("admin_endpoint", "The host and port of the table administration API.");

  public static final Option<String> EMULATOR_HOST =
      OptionBuilders.text(
          "emulator_host", "The host and port of an emulator: no TLS and no credentials.");

  public static final Option<List<String>> ROWKEY_COLUMN =
      Options.key("rowkey_column")
          .listType()
          .noDefaultValue()
          .withDescription("The fields of the row key, in order.");

  public static final Option<String> ROWKEY_DELIMITER =
      OptionBuilders.text("rowkey_delimiter", "What stands between the parts of a composite key.");

  public static final Option<Encoding> ROWKEY_ENCODING =
      Options.key("rowkey_encoding")
          .enumType(Encoding.class)
          .defaultValue(Encoding.TEXT)
          .withDescription("Whether numbers in keys are text or big-endian bytes.");

  public static final Option<Encoding> CELL_ENCODING =
      Options.key("cell_encoding")
          .enumType(Encoding.class)
          .defaultValue(Encoding.BINARY)
          .withDescription("Whether numbers and booleans in cells are big-endian bytes or text.");

  public static final Option<List<String>> TEXT_COLUMNS =
      Options.key("text_columns")
          .listType()
          .noDefaultValue()
          .withDescription("The fields whose cells are text, where not all are.");

  private static final Option<Boolean> CELL_MODE =
      Options.key("cell_mode")
          .booleanType()
          .defaultValue(false)
          .withDescription("One row for each version of each cell.");

  public static final List<Option<?>> CONNECTION =
      OptionBuilders.group(
          PROJECT_ID,
          INSTANCE_ID,
          TABLE,
          CREDENTIALS_PATH,
          CREDENTIALS_JSON,
          QUOTA_PROJECT_ID,
          UNIVERSE_DOMAIN,
          APP_PROFILE_ID,
          AUTHORIZED_VIEW_ID,
          ENDPOINT,
          ADMIN_ENDPOINT,
          EMULATOR_HOST);

  public static final List<Option<?>> ALL =
      OptionBuilders.group(
          CONNECTION,
          ROWKEY_COLUMN,
          ROWKEY_DELIMITER,
          ROWKEY_ENCODING,
          CELL_ENCODING,
          TEXT_COLUMNS,
          TimeFormats.TIME_FORMATS,
          CELL_MODE);

  private BigtableOptions() {}

  /** Whether the job works cell by cell. If so, the options that shape rows are refused. */
  public static boolean isCellMode(JobOptions options, Option<?>... forRows) {
    if (!options.get(CELL_MODE)) {
      return false;
    }
    Stream.concat(
            Stream.of(CELL_ENCODING, TEXT_COLUMNS, TimeFormats.TIME_FORMATS),
            Arrays.stream(forRows))
        .forEach(option -> options.requireAtMostOne(CELL_MODE, option));
    return true;
  }
}
