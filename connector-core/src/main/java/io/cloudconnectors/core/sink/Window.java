package io.cloudconnectors.core.sink;

/**
 * How many requests may be in flight to one table. It grows by a share with each round until the
 * service first falters; after that it halves once per bad round and grows by one per good one.
 */
final class Window {
  private static final int INITIAL = 4;

  /**
   * Also the most that is in flight, as a share of what has been stored. DynamoDB lets a table save
   * five minutes of capacity; when that is spent, a checkpoint waits for this share of them.
   */
  private static final double GROWTH = 1 / 16.0;

  private final int max;
  private double size;
  private boolean probing = true;
  private long cutAt = Long.MIN_VALUE;

  Window(int max) {
    this.max = max;
    this.size = Math.min(INITIAL, max);
  }

  int size() {
    return (int) size;
  }

  /** A window that is not being used has shown nothing, and does not grow. */
  void keptUp(int inFlight) {
    if (2 * inFlight >= size()) {
      size = Math.min(max, size + (probing ? GROWTH : 1 / size));
    }
  }

  /** Requests that left before the last cut belong to the round that caused it. */
  void faltered(long sentAt, long now) {
    if (sentAt >= cutAt) {
      size = Math.max(1, size / 2);
      probing = false;
      cutAt = now;
    }
  }
}
