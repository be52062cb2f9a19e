package io.cloudconnectors.core.report;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.OptionBuilders;
import java.io.Serializable;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.jspecify.annotations.Nullable;

/** What becomes of a row that cannot be converted, or that the service rejects for its content. */
@Value
public class BadRowPolicy implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The values of {@link #ON_BAD_ROW}. */
  public enum Action {
    FAIL,
    DEAD_LETTER
  }

  public static final Option<Action> ON_BAD_ROW =
      Options.key("on_bad_row")
          .enumType(Action.class)
          .defaultValue(Action.FAIL)
          .withDescription("Whether a bad row fails the job, or is recorded and passed over.");
  public static final Option<String> DEAD_LETTER_PATH =
      OptionBuilders.text(
          "dead_letter_path", "The directory, on each worker, in which bad rows are recorded.");
  public static final Option<Long> MAX_BAD_ROWS =
      Options.key("max_bad_rows")
          .longType()
          .defaultValue(1_000L)
          .withDescription("How many bad rows one task may record; the next fails the job.");

  public static final BadRowPolicy FAIL = new BadRowPolicy(null, 0);

  /** It is null if a bad row fails the job. */
  @Nullable String directory;

  long maxRows;

  public static BadRowPolicy from(JobOptions options) {
    if (options.get(ON_BAD_ROW) == Action.DEAD_LETTER) {
      return new BadRowPolicy(
          ReportFiles.directory(options, DEAD_LETTER_PATH), options.atLeast(MAX_BAD_ROWS, 0));
    }
    if (options.has(DEAD_LETTER_PATH) || options.has(MAX_BAD_ROWS)) {
      throw options.invalid(
          "options dead_letter_path and max_bad_rows need on_bad_row = dead_letter");
    }
    return FAIL;
  }

  /** Whether bad rows become dead letters. */
  public boolean records() {
    return directory != null;
  }
}
