package io.cloudconnectors.core.source.reader;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import lombok.Value;

/**
 * Decides when a reader may emit more, from how many of its rows still wait for the sinks. The
 * engine would queue thousands, however large they are and however slow the sink is, and so run out
 * of memory or let a checkpoint expire. It reads no clock, and one thread uses it.
 */
final class Backlog {
  private static final long MOST_BYTES = 16 << 20;
  private static final int FEWEST_ROWS = 16;

  /** The rate is that of about this long a past. */
  private static final double MEMORY = (double) TimeUnit.MILLISECONDS.toNanos(250);

  /**
   * The queues hold what the sinks take in this time. It is short, because a table that has used up
   * its saved capacity slows down a hundredfold at once.
   */
  private static final double WORTH = (double) TimeUnit.MILLISECONDS.toNanos(20);

  /** The batches that may still be queued, oldest first. */
  private final Deque<Emitted> emitted = new ArrayDeque<>();

  private long rows;
  private long bytes;
  private double recentRows;
  private long emittedAt;

  @Value
  private static class Emitted {
    int rows;
    long bytes;
  }

  void add(int moreRows, long moreBytes, long now) {
    if (moreRows > 0) {
      emitted.add(new Emitted(moreRows, moreBytes));
      rows += moreRows;
      bytes += moreBytes;
      recentRows = recentRows(now) + moreRows;
      emittedAt = now;
    }
  }

  private double recentRows(long now) {
    return recentRows * Math.exp((emittedAt - now) / MEMORY);
  }

  /** How many rows may wait before the reader stops. A batch should have no more either. */
  int mostRows(long now) {
    return (int) Math.max(FEWEST_ROWS, recentRows(now) * WORTH / MEMORY);
  }

  /** The queued rows are taken to be the last that were emitted. */
  boolean hasRoom(int queued, long now) {
    while (!emitted.isEmpty() && rows - emitted.element().rows() >= queued) {
      Emitted taken = emitted.remove();
      rows -= taken.rows();
      bytes -= taken.bytes();
    }
    return queued < mostRows(now) && bytes < MOST_BYTES;
  }
}
