package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.TimestampRange;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import java.io.Serializable;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;

/** The timestamps of the cells to read, in microseconds: from the start, and before the end. */
@Value
class TimeWindow implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long NO_END = Long.MAX_VALUE;

  long start;
  long end;

  static TimeWindow from(JobOptions options) {
    long start = bound(options, BigtableSourceFactory.START_TIMESTAMP, 0);
    long end = bound(options, BigtableSourceFactory.END_TIMESTAMP, NO_END);
    if (start > end) {
      throw options.invalid("option start_timestamp is after end_timestamp");
    }
    return new TimeWindow(start, end);
  }

  private static long bound(JobOptions options, Option<Long> option, long otherwise) {
    return options.has(option) ? options.atLeast(option, 0) : otherwise;
  }

  /**
   * Bigtable refuses bounds finer than the table's timestamps. Rounding up selects the same cells.
   */
  TimeWindow alignedTo(TableDefinition table) {
    TimeWindow aligned =
        new TimeWindow(roundUp(start, table.granularity()), roundUp(end, table.granularity()));
    if (!table.isKnown() && !aligned.equals(this)) {
      throw ConnectorException.invalidJob(
          "start_timestamp and end_timestamp must be multiples of 1000 where the account lacks bigtable.tables.get, which tells the table's granularity");
    }
    return aligned;
  }

  private static long roundUp(long micros, long step) {
    return micros > NO_END - step ? NO_END : (micros + step - 1) / step * step;
  }

  boolean isEmpty() {
    return start == end;
  }

  boolean isAllTime() {
    return start == 0 && end == NO_END;
  }

  TimestampRange toRange() {
    return TimestampRange.newBuilder()
        .setStartTimestampMicros(start)
        .setEndTimestampMicros(end == NO_END ? 0 : end)
        .build();
  }
}
