package io.cloudconnectors.core.failure;

import io.cloudconnectors.core.concurrent.Ticker;

/** When a table last served a request of any of a job's tasks in this JVM. Thread-safe. */
public final class TableActivity {
  private volatile long servedAt = Ticker.AT_ONCE;

  public void served(long now) {
    servedAt = now;
  }

  boolean hasServedSince(long time) {
    return servedAt > time;
  }
}
