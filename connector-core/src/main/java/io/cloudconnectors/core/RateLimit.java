package io.cloudconnectors.core;

import java.util.concurrent.TimeUnit;

/**
 * Holds work to a rate, even where its cost is known only afterwards: work may start whenever
 * nothing is owed, and is charged as soon as, and as often as, its cost is learned. Thread-safe.
 */
public final class RateLimit {
  public static final double NONE = Double.POSITIVE_INFINITY;

  /** How much unused time is made up for, so that late wake-ups cost no throughput. */
  private static final long CATCH_UP = TimeUnit.MILLISECONDS.toNanos(100);

  private final double nanosPerUnit;
  private long readyAt = Long.MIN_VALUE;

  public RateLimit(double unitsPerSecond) {
    this.nanosPerUnit = TimeUnit.SECONDS.toNanos(1) / unitsPerSecond;
  }

  /** When the debt is paid, by the clock that {@link #charge} is given. */
  public synchronized long readyAt() {
    return readyAt;
  }

  /** A negative charge gives back what an estimate took too much. */
  public synchronized void charge(double units, long now) {
    readyAt = Math.max(readyAt, now - CATCH_UP) + (long) (units * nanosPerUnit);
  }

  /** Waits for the caller's turn and charges it, by {@link System#nanoTime}. */
  public void acquire(double units) throws InterruptedException {
    while (true) {
      long wait;
      synchronized (this) {
        long now = System.nanoTime();
        if (readyAt <= now) {
          charge(units, now);
          return;
        }
        wait = readyAt - now;
      }
      // A refund may shorten the wait.
      TimeUnit.NANOSECONDS.sleep(Math.min(wait, CATCH_UP));
    }
  }
}
