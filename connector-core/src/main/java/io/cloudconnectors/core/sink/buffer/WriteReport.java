package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.flow.FlowController;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.report.DeadLetters;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Progress;
import io.cloudconnectors.core.report.Tally;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import lombok.Getter;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/** A sink task's metrics, progress lines and dead letters. */
@Slf4j
public final class WriteReport implements AutoCloseable {
  private final String task;
  private final boolean recordsBadRows;
  private final Meters meters;
  private final Progress progress;
  @Getter private final DeadLetters deadLetters;

  /** These are found under the pipeline's lock, and written to the file outside it. */
  private final Queue<Rejection> unrecorded = new ConcurrentLinkedQueue<>();

  private volatile @Nullable CheckpointAdvice advice;
  private volatile long blockedAt = Ticker.AT_ONCE;

  public WriteReport(String task, BadRowPolicy policy, Meters meters) {
    this.recordsBadRows = policy.records();
    this.task = task;
    this.meters = meters;
    this.progress = new Progress(task, meters, Ticker.now());
    this.deadLetters = new DeadLetters(policy, task, meters);
  }

  /** Has the log say when the sink is too slow for Zeta's checkpoints. */
  public void adviseOnCheckpoints(boolean behindOurSource) {
    advice = new CheckpointAdvice(behindOurSource);
  }

  /** Notes that a writer is waiting for room. */
  void blocked() {
    blockedAt = Ticker.now();
  }

  void answered(Request request, Tally tally) {
    long rows = request.stored().entries() - request.batch().skippedRows();
    int throttles = request.reply() == FlowController.Reply.THROTTLED ? 1 : 0;
    tally.add(Tally.Count.ROWS, rows);
    tally.add(Tally.Count.SKIPPED_ROWS, request.batch().skippedRows());
    tally.add(Tally.Count.BYTES, request.stored().bytes());
    tally.add(Tally.Count.THROTTLES, throttles);
    tally.addUnits(request.batch().consumedUnits());
    tally.add(Tally.Count.FORECAST_COST, request.batch().forecast());
    meters.add(Meters.Meter.REQUESTS, 1);
    meters.add(Meters.Meter.ROWS, (double) rows);
    meters.add(Meters.Meter.SKIPPED_ROWS, request.batch().skippedRows());
    meters.add(Meters.Meter.BYTES, (double) request.size().bytes());
    meters.add(Meters.Meter.THROTTLES, throttles);
    meters.add(Meters.Meter.RETRIES, request.reply() == FlowController.Reply.FAILED ? 1 : 0);
    meters.add(Meters.Meter.CONSUMED_CAPACITY, request.batch().consumedUnits());
  }

  /** Counts a bad row of a job that writes nothing, and so no dead letter either. */
  public void passOver(ConnectorException badRow, Tally tally) {
    meters.add(Meters.Meter.BAD_ROWS, 1);
    tally.passedOver(badRow);
  }

  void rejected(Rejection rejection) {
    if (!recordsBadRows) {
      throw rejection.failure();
    }
    unrecorded.add(rejection);
  }

  /** The pipeline's timer calls this several times a second. */
  void tick(long now, Supplier<String> obstacle) {
    recordRejections();
    meters.publish();
    progress.line(now, obstacle).ifPresent(log::info);
    CheckpointAdvice checkpoints = advice;
    if (checkpoints != null) {
      checkpoints
          .next(now, blockedAt, meters.get(Meters.Meter.ROWS))
          .ifPresent(warning -> log.warn("The {} {}", task, warning));
    }
  }

  /** Makes the dead letters durable, before a checkpoint. */
  void flush() {
    recordRejections();
    deadLetters.sync();
    meters.publish();
  }

  /** A rejection leaves the queue only once it is written, so a checkpoint never misses one. */
  private synchronized void recordRejections() {
    for (Rejection next = unrecorded.peek(); next != null; next = unrecorded.peek()) {
      deadLetters.add(
          next.failure(), Objects.requireNonNull(next.entry().deadLetter()), next.tally());
      unrecorded.remove();
    }
  }

  @Override
  public void close() {
    deadLetters.close();
  }
}
