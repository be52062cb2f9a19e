package io.cloudconnectors.core.verify;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import io.cloudconnectors.core.report.ReportFiles;
import java.io.Serializable;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.jspecify.annotations.Nullable;

/** The options of the sinks that can verify and repair, and their values. */
@Value
public class VerifyOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The values of {@link #ON_EXTRA_ROWS}. */
  public enum OnExtraRows {
    FAIL,
    REPORT,
    IGNORE
  }

  public static final Option<String> REPORT_PATH =
      OptionBuilders.text(
          "report_path",
          "The directory, on each worker, in which verify and repair record what differs.");
  public static final Option<Integer> RECHECK_AFTER_MS =
      Options.key("recheck_after_ms")
          .intType()
          .defaultValue(5_000)
          .withDescription("How long after its arrival a row that differs is looked up once more.");
  public static final Option<OnExtraRows> ON_EXTRA_ROWS =
      Options.key("on_extra_rows")
          .enumType(OnExtraRows.class)
          .defaultValue(OnExtraRows.FAIL)
          .withDescription(
              "Whether rows that only the table has fail a verify job, are only counted, or are not looked for.");

  @Nullable String reportDirectory;
  int recheckMillis;
  OnExtraRows onExtraRows;

  /** They may stand in a job of any mode, so that sink_mode is the only option to change. */
  public static VerifyOptions from(JobOptions options) {
    return new VerifyOptions(
        options.has(REPORT_PATH) ? ReportFiles.directory(options, REPORT_PATH) : null,
        options.atLeast(RECHECK_AFTER_MS, 0),
        options.get(ON_EXTRA_ROWS));
  }
}
