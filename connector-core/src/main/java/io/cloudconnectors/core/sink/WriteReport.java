package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.report.DeadLetters;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Progress;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import lombok.Getter;
import lombok.extern.slf4j.Slf4j;

/** A sink task's metrics, progress lines and dead letters. */
@Slf4j
final class WriteReport implements AutoCloseable {
  private final boolean recordsBadRows;
  private final Meters meters;
  private final Progress progress;
  @Getter private final DeadLetters deadLetters;

  /** Found under the pipeline's lock, and written to the file outside it. */
  private final Queue<Rejection> unrecorded = new ConcurrentLinkedQueue<>();

  WriteReport(String task, BadRowPolicy policy, Meters meters) {
    this.recordsBadRows = policy.records();
    this.meters = meters;
    this.progress = new Progress(task, meters, 0);
    this.deadLetters = new DeadLetters(policy, task, meters);
  }

  void answered(Batch batch) {
    Batch.Verdict verdict = batch.verdict();
    meters.add(Meters.Meter.REQUESTS, 1);
    meters.add(Meters.Meter.ROWS, (double) verdict.stored.entries);
    meters.add(Meters.Meter.BYTES, batch.bytes());
    meters.add(Meters.Meter.THROTTLES, verdict.throttled ? 1 : 0);
    meters.add(Meters.Meter.RETRIES, verdict.faltered ? 1 : 0);
    meters.add(Meters.Meter.CONSUMED_CAPACITY, batch.consumedUnits);
  }

  void rejected(Rejection rejection) {
    if (!recordsBadRows) {
      throw rejection.failure();
    }
    unrecorded.add(rejection);
  }

  /** Called several times a second, by the pipeline's clock. */
  void tick(long now, Supplier<String> obstacle) {
    recordRejections();
    meters.publish();
    progress.line(now, obstacle).ifPresent(log::info);
  }

  /** Before a checkpoint. */
  void flush() {
    recordRejections();
    deadLetters.sync();
    meters.publish();
  }

  /** A rejection leaves the queue only once it is written, so a checkpoint never misses one. */
  private synchronized void recordRejections() {
    for (Rejection next = unrecorded.peek(); next != null; next = unrecorded.peek()) {
      Entry entry = next.entry();
      if (entry.letters == null || entry.row == null) {
        throw next.failure();
      }
      deadLetters.add(next.failure(), entry.letters.of(entry.row));
      unrecorded.remove();
    }
  }

  @Override
  public void close() {
    deadLetters.close();
  }
}
