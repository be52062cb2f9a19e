package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.RateLimit;

/**
 * One task's share of the rates that the job allows itself on a table: rows, and the service's own
 * units. A request is charged by its entries' {@link Entry#mutations} when it leaves, and by what
 * the service says that it cost when it is answered.
 */
final class Quota {
  /** A request takes at most a tenth of a second's allowance, so that the rate is even. */
  private static final int REQUESTS_PER_SECOND = 10;

  private static final double LEARNING_RATE = 0.25;

  private final double rowsPerSecond;
  private final double unitsPerSecond;
  private final RateLimit rows;
  private final RateLimit units;

  /** Indexes and larger old items make a write cost more than its size. */
  private double unitsPerMutation = 1;

  Quota(double rowsPerSecond, double unitsPerSecond) {
    this.rowsPerSecond = rowsPerSecond;
    this.unitsPerSecond = unitsPerSecond;
    this.rows = new RateLimit(rowsPerSecond);
    this.units = new RateLimit(unitsPerSecond);
  }

  static Quota unlimited() {
    return new Quota(RateLimit.NONE, RateLimit.NONE);
  }

  BatchLimits narrow(BatchLimits limits) {
    return limits.toBuilder()
        .entries(share(limits.entries(), rowsPerSecond))
        .mutations(share(limits.mutations(), unitsPerSecond))
        .build();
  }

  private static int share(int limit, double rate) {
    return (int) Math.max(1, Math.min(limit, rate / REQUESTS_PER_SECOND));
  }

  long readyAt() {
    return Math.max(rows.readyAt(), units.readyAt());
  }

  void sent(Batch batch) {
    batch.estimatedUnits = batch.load.mutations * unitsPerMutation;
    rows.charge((double) batch.load.entries, batch.sentAt);
    units.charge(batch.estimatedUnits, batch.sentAt);
  }

  void answered(Batch batch, long now) {
    if (batch.consumedUnits > 0) {
      units.charge(batch.consumedUnits - batch.estimatedUnits, now);
      unitsPerMutation +=
          LEARNING_RATE * (batch.consumedUnits / batch.load.mutations - unitsPerMutation);
    }
  }
}
