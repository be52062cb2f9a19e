package io.cloudconnectors.core.source;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/**
 * The splits of an endless read that a reader has finished, on their way to the enumerator.
 *
 * <p>A finish is reported once a checkpoint that holds it has completed. It then stays in the
 * reader's state for two more: the enumerator may have taken its part of the next one just before
 * the report came.
 */
final class FinishedSplits {
  private static final int CHECKPOINTS_TO_KEEP = 3;

  private final List<Finish> finishes = new ArrayList<>();

  @RequiredArgsConstructor
  private static final class Finish {
    final Split split;
    long firstCheckpoint = Long.MAX_VALUE;
    int completedCheckpoints;
  }

  void add(Split split) {
    finishes.add(new Finish(split.withFinished(true)));
  }

  List<Split> snapshot(long checkpointId) {
    finishes.forEach(
        finish -> finish.firstCheckpoint = Math.min(finish.firstCheckpoint, checkpointId));
    return finishes.stream().map(finish -> finish.split).collect(Collectors.toList());
  }

  /** The ids to report now. */
  List<String> completed(long checkpointId) {
    List<String> ids = new ArrayList<>();
    for (Finish finish : finishes) {
      if (finish.firstCheckpoint <= checkpointId && finish.completedCheckpoints++ == 0) {
        ids.add(finish.split.splitId());
      }
    }
    finishes.removeIf(finish -> finish.completedCheckpoints >= CHECKPOINTS_TO_KEEP);
    return ids;
  }
}
