package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.report.DeadLetters;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Progress;
import io.cloudconnectors.core.source.BadRecord;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import lombok.Getter;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.common.metrics.MetricsContext;

/** A reader's metrics, progress lines and dead letters. */
@Slf4j
final class ReadReport implements AutoCloseable {
  private static final long PUBLISH_INTERVAL = TimeUnit.SECONDS.toNanos(1);

  @Getter private final Meters meters;
  private final DeadLetters deadLetters;
  private final Progress progress;

  // Only the polling thread uses these.
  private final Map<String, Long> lags = new HashMap<>();
  private final Map<String, NullFields> nullFields = new LinkedHashMap<>();
  private int splitsDone;
  private long publishedAt = System.nanoTime();
  private long reportedAt = publishedAt;
  private long fetchingNanos;

  ReadReport(ReadPlan plan, MetricsContext metrics) {
    this.meters = new Meters("CloudSource", metrics);
    this.deadLetters = new DeadLetters(plan.badRows(), plan.plugin() + " source", meters);
    this.progress = new Progress(plan.plugin() + " source", meters, publishedAt);
    plan.tables()
        .forEach((id, table) -> nullFields.put(id, new NullFields(table.name(), table.produced())));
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
          });
    }
  }

  /** Looks at the rows before they are passed on, after which a transform may change them. */
  void emitting(Split split, RowBatch batch) {
    Objects.requireNonNull(nullFields.get(split.table())).add(batch.rows());
  }

  void emitted(Split split, RowBatch batch) {
    meters.add(Meters.Meter.ROWS, batch.rows().size());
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
        splitsDone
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

  @Override
  public void close() {
    nullFields.values().forEach(table -> table.summary().ifPresent(log::warn));
    nullFields.clear();
    deadLetters.close();
  }
}
