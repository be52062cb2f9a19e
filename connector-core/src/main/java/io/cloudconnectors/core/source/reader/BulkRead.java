package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** The read pipeline outside a source task, for a table whose splits have no parents. */
public final class BulkRead {
  private static final long POLL_WAIT = TimeUnit.MILLISECONDS.toNanos(100);

  /** The table is cut as for so many readers, to keep this one's threads busy to the end. */
  private static final int READERS = 4;

  private BulkRead() {}

  /**
   * Gives every row to the consumer on the caller's thread, and adds throttles and capacity units
   * to the tally.
   */
  public static void run(
      SourceTable table, RetryPolicy retries, Tally tally, Consumer<SeaTunnelRow> consumer) {
    ReadPlan plan =
        new ReadPlan(
            "",
            Collections.singletonMap("", table),
            Collections.emptyMap(),
            retries,
            BadRowPolicy.FAIL);
    try (Fetcher fetcher = new Fetcher(plan, Meters.unwatched(), id -> tally)) {
      List<Split> splits = table.splits(READERS);
      splits.forEach(fetcher::start);
      for (int left = splits.size(); left > 0; ) {
        FetchedQueue.Fetched fetched = fetcher.poll(POLL_WAIT);
        if (fetched != null) {
          fetched.batch().rows().forEach(consumer);
          left -= fetched.batch().next() == RowBatch.Next.END ? 1 : 0;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ConnectorException.failedCall("Interrupted while reading " + table.name(), e);
    }
  }
}
