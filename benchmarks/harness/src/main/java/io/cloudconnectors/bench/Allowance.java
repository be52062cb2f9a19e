package io.cloudconnectors.bench;

import java.util.Locale;
import lombok.Getter;

/**
 * A server's fixed capacity for writes: a bucket that holds one second's rows. A request is taken
 * whole while any is left, and is paid for afterwards. Thread-safe.
 */
public final class Allowance {
  @Getter private final double rowsPerSecond;
  private double left;
  private long leftAt;
  private long requests;
  private long throttled;

  Allowance(double rowsPerSecond) {
    this.rowsPerSecond = rowsPerSecond;
    this.left = rowsPerSecond;
    this.leftAt = System.nanoTime();
  }

  /**
   * Whether a request that has just arrived is taken. If so, the server then calls {@link #pay}.
   */
  public synchronized boolean admits() {
    long now = System.nanoTime();
    left = Math.min(rowsPerSecond, left + (now - leftAt + 1) * rowsPerSecond / 1e9);
    leftAt = now;
    requests++;
    throttled += left > 0 ? 0 : 1;
    return left > 0;
  }

  public synchronized void pay(int rows) {
    left -= rows;
  }

  /** A line on the trial that has ended, if the capacity is limited. */
  synchronized String endTrial(long rows, double seconds) {
    String line =
        String.format(
            Locale.ROOT,
            "Used %.0f%% of the capacity; %.1f%% of %,d requests were throttled%n",
            100 * rows / (rowsPerSecond * (1 + seconds)),
            100.0 * throttled / Math.max(1, requests),
            requests);
    boolean limited = requests > 0 && Double.isFinite(rowsPerSecond);
    requests = 0;
    throttled = 0;
    return limited ? line : "";
  }
}
