package io.cloudconnectors.bench;

import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/** How long each row of a trial took from its write to its mirror. Thread-safe. */
public final class Delays {
  private final Queue<Long> nanos = new ConcurrentLinkedQueue<>();

  public void add(long delay) {
    nanos.add(delay);
  }

  public int count() {
    return nanos.size();
  }

  /** A line on the trial that has ended, if it mirrored anything. */
  public String endTrial() {
    long[] millis = nanos.stream().mapToLong(TimeUnit.NANOSECONDS::toMillis).sorted().toArray();
    nanos.clear();
    return millis.length == 0
        ? ""
        : String.format(
            Locale.ROOT,
            "From write to mirror: median %d ms, p99 %d ms, longest %d ms%n",
            millis[millis.length / 2],
            millis[millis.length * 99 / 100],
            millis[millis.length - 1]);
  }
}
