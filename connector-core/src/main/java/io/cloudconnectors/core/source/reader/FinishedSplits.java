package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.source.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/**
 * The splits of an endless read that a reader has finished, on their way to the enumerator.
 *
 * <p>A split is reported once a checkpoint that holds its end has completed. It then stays in the
 * reader's state for a few more, because the enumerator may have taken its part of the next one
 * just before the report came.
 */
final class FinishedSplits {
  private static final int CHECKPOINTS_AFTER_REPORT = 2;

  private final List<Finish> finishes = new ArrayList<>();

  @RequiredArgsConstructor
  private static final class Finish {
    final Split split;

    /** When the split's last change was made, by the {@link Ticker}. */
    final long lastChangeAt;

    long firstCheckpoint = Long.MAX_VALUE;
    boolean checkpointed;
    boolean reported;
    int checkpointsAfterReport;
  }

  void add(Split split, long lagMillis) {
    finishes.add(
        new Finish(
            split.withFinished(true), Ticker.now() - TimeUnit.MILLISECONDS.toNanos(lagMillis)));
  }

  List<Split> snapshot(long checkpointId) {
    finishes.forEach(
        finish -> finish.firstCheckpoint = Math.min(finish.firstCheckpoint, checkpointId));
    return finishes.stream().map(finish -> finish.split).collect(Collectors.toList());
  }

  void completed(long checkpointId) {
    for (Finish finish : finishes) {
      finish.checkpointed |= finish.firstCheckpoint <= checkpointId;
      finish.checkpointsAfterReport += finish.reported ? 1 : 0;
    }
    finishes.removeIf(finish -> finish.checkpointsAfterReport > CHECKPOINTS_AFTER_REPORT);
  }

  /** Returns the splits that are to be reported now. */
  List<Split> takeDue() {
    List<Split> due = new ArrayList<>();
    for (Finish finish : finishes) {
      if (finish.checkpointed && !finish.reported) {
        finish.reported = true;
        due.add(finish.split);
      }
    }
    return due;
  }

  /** The children of an unreported split are waiting, and are as far behind as its last change. */
  long lagMillis() {
    long now = Ticker.now();
    return finishes.stream()
        .filter(finish -> !finish.reported)
        .mapToLong(finish -> TimeUnit.NANOSECONDS.toMillis(now - finish.lastChangeAt))
        .max()
        .orElse(0);
  }
}
