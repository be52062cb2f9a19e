package io.cloudconnectors.bench;

import java.time.Duration;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
import lombok.Getter;

/** Times a trial's data calls, and makes each take the set latency. Thread-safe. */
public final class Calls {
  private final Duration latency;
  private final LongAccumulator firstMillis = new LongAccumulator(Math::min, Long.MAX_VALUE);
  private final LongAccumulator lastMillis = new LongAccumulator(Math::max, 0);

  @Getter private final Allowance allowance;

  Calls(Duration latency, double capacity) {
    this.allowance = new Allowance(capacity);
    this.latency = latency;
  }

  /** Notes that a data call has arrived, and gives the {@link System#nanoTime} of its reply. */
  public long begin() {
    firstMillis.accumulate(System.currentTimeMillis());
    return System.nanoTime() + latency.toNanos();
  }

  /** Waits until a call's reply is due, and notes that it is leaving. */
  public void end(long due) {
    waitUntil(due);
    lastMillis.accumulate(System.currentTimeMillis());
  }

  /** Gives a control call the same latency, without counting it as the moving of rows. */
  public void pause() {
    waitUntil(System.nanoTime() + latency.toNanos());
  }

  private static void waitUntil(long due) {
    while (due - System.nanoTime() > 0) {
      LockSupport.parkNanos(due - System.nanoTime());
    }
  }

  long takeFirstMillis() {
    return firstMillis.getThenReset();
  }

  long takeLastMillis() {
    return lastMillis.getThenReset();
  }
}
