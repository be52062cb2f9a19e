package io.cloudconnectors.core.source;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.value.RowWidth;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.seatunnel.common.constants.JobMode;

/** What the sources share that read a table as it is, and then its changes. */
public final class Snapshots {
  /**
   * The name of a split without rows, which is the child of all the snapshot's splits and a parent
   * of all the stream's.
   */
  public static final String END = "end of snapshot";

  /** The cursor of such a split. */
  public static final Cursor EMPTY = batch -> batch.end(null, RowBatch.Next.END);

  private Snapshots() {}

  /** The split without rows that starts when all of these have ended. */
  public static Split after(List<Split> splits, String name, byte[] range) {
    return Split.of(name, range)
        .withParents(splits.stream().map(Split::name).collect(Collectors.toList()));
  }

  /**
   * The snapshot's cursor as a part of the whole read. Its rows get nulls for the columns that only
   * changes have. The stream waits for it, so its time counts as the stream's lag.
   */
  public static Cursor beforeStream(Cursor snapshot, int width, Instant streamStart) {
    return new Cursor() {
      @Override
      public RowBatch fetch(RowBatch empty) throws IOException {
        RowBatch batch = snapshot.fetch(empty);
        batch.rows().replaceAll(row -> RowWidth.withWidth(row, width));
        batch.lagging(Duration.between(streamStart, Instant.now()).toMillis());
        return batch;
      }

      @Override
      public boolean outlivesFailures() {
        return snapshot.outlivesFailures();
      }

      @Override
      public void close() {
        snapshot.close();
      }
    };
  }

  /** Returns the plan of a stream, unless the job would wait for its end. */
  public static SourceTable requireStreaming(SourceTable stream, JobMode mode) {
    if (mode == JobMode.BATCH) {
      throw ConnectorException.invalidJob(
          "The stream of "
              + stream.name()
              + " has no end; set job.mode = \"STREAMING\" in env, or read_mode = snapshot");
    }
    return stream;
  }

  /** Fails once the stream has let go of changes that the job is yet to read. */
  public static void requireChangesKept(
      String table, Instant streamStart, Duration retention, Instant now) {
    if (streamStart.plus(retention).isBefore(now)) {
      throw ConnectorException.failedCall(
          "Cannot go on to the stream of "
              + table
              + ": it keeps changes for "
              + retention.toHours()
              + " hours, and so no longer reaches back to "
              + streamStart
              + "; start the job afresh from newer rows, and if loading them took that long, with more parallelism or capacity",
          null);
    }
  }
}
