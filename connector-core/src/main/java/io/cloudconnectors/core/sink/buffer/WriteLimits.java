package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.flow.CapacityLimiter;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;

/**
 * One task's share of the rates that the job allows itself on a table: rows, and the service's own
 * units. The units of a request are estimated from its entries' {@link Entry#mutations}.
 */
public final class WriteLimits {
  private final CapacityLimiter rows;
  private final CapacityLimiter units;

  public WriteLimits(double rowsPerSecond, double unitsPerSecond) {
    this.rows = new CapacityLimiter(rowsPerSecond, 1);
    this.units = new CapacityLimiter(unitsPerSecond, 1);
  }

  public static WriteLimits none() {
    return new WriteLimits(JobOptions.UNLIMITED, JobOptions.UNLIMITED);
  }

  BatchLimits narrow(BatchLimits limits) {
    return limits.toBuilder()
        .entries(Math.min(limits.entries(), rows.itemsPerRequest(0)))
        .mutations(Math.min(limits.mutations(), units.itemsPerRequest(0)))
        .build();
  }

  long readyAt() {
    return Math.max(rows.readyAt(), units.readyAt());
  }

  /** Returns the units that were charged. */
  double sent(Request request) {
    double estimate = units.estimate(request.size().mutations());
    rows.charge((double) request.size().entries(), request.sentAt());
    units.charge(estimate, request.sentAt());
    return estimate;
  }

  /** Indexes and larger old items make a write cost more than its size suggests. */
  void answered(Request request, double estimate, long now) {
    double consumed = request.batch().consumedUnits();
    if (consumed > 0) {
      units.charge(consumed - estimate, now);
      units.learn(request.size().mutations(), consumed);
    }
  }
}
