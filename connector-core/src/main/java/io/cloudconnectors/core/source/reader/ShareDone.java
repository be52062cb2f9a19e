package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.report.Figures;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import java.util.HashMap;
import java.util.Map;

/**
 * How far one reader has come with its splits, by the sizes that the service gives. Thread-safe.
 */
final class ShareDone {
  /** A size is an estimate, so a reader with splits left is never said to be further. */
  private static final double MOST = 0.99;

  /** What is left of each unfinished split, by its id. */
  private final Map<String, Long> left = new HashMap<>();

  private long done;

  synchronized void add(Split split, long size) {
    if (size > 0) {
      left.put(split.splitId(), size);
    }
  }

  synchronized void advance(Split split, RowBatch batch) {
    Long before = left.get(split.splitId());
    if (before == null) {
      return;
    }
    long after = batch.left() >= 0 ? batch.left() : Math.max(0, before - batch.covered());
    done += batch.covered();
    left.put(split.splitId(), after);
    if (batch.next() == RowBatch.Next.END) {
      // The other sizes are likely too large by as much, so this counts towards the rate.
      done += after;
      left.remove(split.splitId());
    }
  }

  /** A clause for the progress line; empty if no size is known. */
  synchronized String describe(double secondsSoFar) {
    long rest = left.values().stream().mapToLong(Long::longValue).sum();
    if (done == 0 || left.isEmpty()) {
      return "";
    }
    double share = Math.min(MOST, (double) done / (done + rest));
    return "about "
        + (int) (100 * share)
        + "% done, "
        + Figures.time(secondsSoFar * (1 - share) / share)
        + " left; ";
  }
}
