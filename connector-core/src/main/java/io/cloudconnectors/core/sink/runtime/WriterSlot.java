package io.cloudconnectors.core.sink.runtime;

import lombok.Value;

/** Where a writer stands among those of its sink. The engine deals rows out by these numbers. */
@Value
class WriterSlot {
  static final int UNKNOWN = 0;

  int index;

  /** How many writers the sink has in all, or {@link #UNKNOWN}. */
  int writers;

  /** How many of them share one task. */
  int replicas;

  /**
   * Whether this is known to be the same place in the same arrangement, which gets the same rows.
   */
  boolean continues(WriterSlot earlier) {
    return writers != UNKNOWN && equals(earlier);
  }

  boolean sharesTaskWith(int otherIndex) {
    return otherIndex / replicas == index / replicas;
  }
}
