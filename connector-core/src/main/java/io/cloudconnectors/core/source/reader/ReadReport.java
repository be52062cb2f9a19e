package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.report.DeadLetters;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Progress;
import io.cloudconnectors.core.report.Roster;
import io.cloudconnectors.core.report.Summary;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.source.BadRecord;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import lombok.Getter;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.source.SourceReader;

/** A reader's metrics, progress lines and dead letters. */
@Slf4j
final class ReadReport {
  private static final long PUBLISH_INTERVAL = TimeUnit.SECONDS.toNanos(1);

  @Getter private final Meters meters;
  private final DeadLetters deadLetters;
  private final Progress progress;
  private final ReadPlan plan;
  private final ShareDone share = new ShareDone();
  private final long startedAt = System.nanoTime();

  // These two are held by their tables' ids.
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private final Map<String, Roster> rosters = new LinkedHashMap<>();

  // Only the polling thread uses these.
  private final Map<String, Long> lags = new HashMap<>();
  private final Map<String, NullFields> nullFields = new LinkedHashMap<>();
  private int splitsDone;
  private long publishedAt = System.nanoTime();
  private long reportedAt = publishedAt;
  private long fetchingNanos;

  ReadReport(ReadPlan plan, SourceReader.Context context) {
    this.plan = plan;
    this.meters = new Meters(Meters.SOURCE, context.getMetricsContext());
    this.deadLetters = new DeadLetters(plan.badRows(), plan.plugin() + " source", meters);
    this.progress = new Progress(plan.plugin() + " source", meters, publishedAt);
    plan.tables()
        .forEach((id, table) -> nullFields.put(id, new NullFields(table.name(), table.produced())));
    for (String id : plan.tables().keySet()) {
      rosters.put(
          id, new Roster(plan.id() + " " + id, Integer.toString(context.getIndexOfSubtask())));
      tally(id);
    }
  }

  Tally tally(String table) {
    return tallies.computeIfAbsent(table, id -> new Tally());
  }

  /** Notes a split that is to be read. */
  void added(Split split) {
    SourceTable table = plan.tables().get(split.table());
    share.add(split, table == null ? 0 : table.size(split));
  }

  /** Throws the first of the batch's failures that the job does not pass over. */
  void recordBadRecords(Split split, RowBatch batch) {
    for (BadRecord bad : batch.badRecords()) {
      deadLetters.add(
          bad.failure(),
          json -> {
            json.writeStringField("table", split.table());
            json.writeFieldName("record");
            json.writeRawValue(bad.json());
          },
          tally(split.table()));
    }
  }

  /** Looks at the rows before they are passed on, after which a transform may change them. */
  void emitting(Split split, RowBatch batch) {
    Objects.requireNonNull(nullFields.get(split.table())).add(batch.rows());
  }

  void emitted(Split split, RowBatch batch) {
    meters.add(Meters.Meter.ROWS, batch.rows().size());
    tally(split.table()).add(Tally.Count.ROWS, batch.rows().size());
    tally(split.table()).add(Tally.Count.BYTES, batch.wireBytes());
    share.advance(split, batch);
    if (batch.next() == RowBatch.Next.END) {
      splitsDone++;
      lags.remove(split.splitId());
    } else {
      lags.put(split.splitId(), batch.lagMillis());
    }
  }

  void waited(long nanos) {
    fetchingNanos += nanos;
  }

  /**
   * Publishes and logs when it is time to.
   *
   * @param waitingLag how far behind the splits are that cannot start yet
   */
  void tick(IntSupplier splitsLeft, LongSupplier waitingLag) {
    long now = System.nanoTime();
    if (now - publishedAt >= PUBLISH_INTERVAL) {
      publishedAt = now;
      meters.set(
          Meters.Meter.STREAM_LAG_MS,
          lags.values().stream().reduce(waitingLag.getAsLong(), Math::max));
      meters.publish();
      progress.line(now, () -> state(splitsLeft.getAsInt())).ifPresent(log::info);
    }
  }

  private String state(int splitsLeft) {
    long lag = meters.get(Meters.Meter.STREAM_LAG_MS);
    String state =
        share.describe((System.nanoTime() - startedAt) / 1e9)
            + splitsDone
            + " of "
            + (splitsDone + splitsLeft)
            + " splits done; "
            + (lag > 0 ? lag + " ms behind; " : "")
            + (2 * fetchingNanos > System.nanoTime() - reportedAt
                ? "mostly waiting for the service"
                : "mostly waiting for downstream");
    fetchingNanos = 0;
    reportedAt = System.nanoTime();
    return state;
  }

  /** Makes the dead letters durable, before a checkpoint and before the end. */
  void flush() {
    deadLetters.sync();
    meters.publish();
  }

  /** The reader that ends last logs the summary of each table. */
  void close(boolean finished) {
    try {
      rosters.forEach((id, roster) ->
          roster
              .leave(tally(id).ofEndedTask(finished))
              .ifPresent(all ->
                  Summary.log(
                      Objects.requireNonNull(plan.tables().get(id)).name(),
                      "read",
                      all,
                      Collections.emptyList())));
    } catch (RuntimeException e) {
      log.warn("Cannot sum up what the {} source has read: {}", plan.plugin(), e.toString());
    }
    rosters.clear();
    nullFields.values().forEach(table -> table.summary().ifPresent(log::warn));
    nullFields.clear();
    deadLetters.close();
  }
}
