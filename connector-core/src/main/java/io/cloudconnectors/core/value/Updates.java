package io.cloudconnectors.core.value;

import java.util.concurrent.TimeUnit;

/** What sources and sinks agree on about the two halves of an update. */
public final class Updates {
  /**
   * A first half that no row has followed for this many nanoseconds has none coming. It is longer
   * than any outage that a source waits out by default.
   */
  public static final long LONGEST_GAP = TimeUnit.MINUTES.toNanos(2);

  private Updates() {}
}
