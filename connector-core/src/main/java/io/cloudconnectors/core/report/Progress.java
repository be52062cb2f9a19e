package io.cloudconnectors.core.report;

import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Makes a log line at intervals on how a long task is getting on. One thread uses it. */
public final class Progress {
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(30);

  private final String task;
  private final Meters meters;
  private long lastAt;
  private long lastRows;
  private long lastRetries;
  private long lastThrottles;

  /** The task is like "AmazonDynamoDB sink"; the time is in nanoseconds. */
  public Progress(String task, Meters meters, long now) {
    this.task = task;
    this.meters = meters;
    this.lastAt = now;
  }

  /**
   * The line, if one is due.
   *
   * @param state what else there is to say, ending with what the task waits for
   */
  public Optional<String> line(long now, Supplier<String> state) {
    if (now - lastAt < INTERVAL) {
      return Optional.empty();
    }
    long rows = meters.get(Meters.Meter.ROWS);
    long retries = meters.get(Meters.Meter.RETRIES);
    long throttles = meters.get(Meters.Meter.THROTTLES);
    String line =
        String.format(
                Locale.ROOT,
                "%s: %,d rows, %,.0f rows/s; ",
                task,
                rows,
                (rows - lastRows) * 1e9 / (now - lastAt))
            + counted(meters.get(Meters.Meter.BAD_ROWS), "bad rows")
            + counted(throttles - lastThrottles, "requests throttled")
            + counted(retries - lastRetries, "requests failed")
            + state.get();
    lastAt = now;
    lastRows = rows;
    lastRetries = retries;
    lastThrottles = throttles;
    return Optional.of(line);
  }

  private static String counted(long count, String what) {
    return count == 0 ? "" : String.format(Locale.ROOT, "%,d %s; ", count, what);
  }
}
