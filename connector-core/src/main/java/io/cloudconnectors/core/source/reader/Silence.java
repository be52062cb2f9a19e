package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.RetryPolicy;
import java.util.concurrent.TimeUnit;

/**
 * How long the open call of one split may send nothing. A scan under a filter that few rows pass is
 * silent for minutes although it works, so it gets two and a half timeouts, which by default are
 * the five minutes of Google's own client. Then it is made once more, and may be silent for twice
 * as long. Times are in nanoseconds.
 */
final class Silence {
  private static final double TIMEOUTS = 2.5;
  private static final int MOST_CALLS = 2;

  private final RetryPolicy policy;
  private final long timeout;

  /** The calls that have ended after a long silence since the split last moved on. */
  private int silentCalls;

  private long since = Ticker.NEVER;
  private long total;

  Silence(RetryPolicy policy) {
    this.policy = policy;
    this.timeout = TimeUnit.MILLISECONDS.toNanos(policy.timeoutMillis());
  }

  synchronized void begin(long now) {
    since = now;
  }

  synchronized boolean isTooLong(long now) {
    return since != Ticker.NEVER && now - since >= timeout * TIMEOUTS * (1 << silentCalls);
  }

  /** Ends the wait, and returns how long it took, which is 0 if there was none. */
  synchronized long end(long now) {
    long length = since == Ticker.NEVER ? 0 : now - since;
    since = Ticker.NEVER;
    return length;
  }

  /**
   * Notes that a call has ended after a wait of this length.
   *
   * @return whether it was silent for longer than the timeout, which therefore begins anew
   * @throws ConnectorException if there is to be no next call
   */
  synchronized boolean callEnded(long length, String action) {
    if (length < timeout) {
      return false;
    }
    total += length;
    silentCalls++;
    if (silentCalls == MOST_CALLS) {
      throw ConnectorException.failedCall(
          "Cannot "
              + action
              + ": "
              + MOST_CALLS
              + " calls in a row sent nothing, for "
              + TimeUnit.NANOSECONDS.toMillis(total)
              + " ms in all; if few rows pass the job's filter, raise "
              + policy.timeoutOption(),
          null);
    }
    return true;
  }

  synchronized void movedOn() {
    silentCalls = 0;
    total = 0;
  }
}
