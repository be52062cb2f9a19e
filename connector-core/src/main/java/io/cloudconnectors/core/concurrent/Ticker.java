package io.cloudconnectors.core.concurrent;

/**
 * The clock of all deadlines and rates in one JVM. It starts at zero, so that the extremes of a
 * long can stand for "at once" and "never".
 */
public final class Ticker {
  public static final long AT_ONCE = Long.MIN_VALUE;
  public static final long NEVER = Long.MAX_VALUE;

  private static final long START = System.nanoTime();

  private Ticker() {}

  /** The time in nanoseconds. */
  public static long now() {
    return System.nanoTime() - START;
  }
}
