package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.core.sink.SessionState;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * The time of writing, in milliseconds since 1970. It never goes back, not even after a restore
 * onto a slower clock, because a cell would then stay hidden behind the one that it replaces.
 * Thread-safe.
 */
final class CellClock implements SessionState {
  private final LongSupplier clock;

  /** The earliest time that may be given out. */
  private final AtomicLong floor = new AtomicLong();

  private long lastSnapshotAt;
  private long longestBetweenSnapshots;

  CellClock(LongSupplier clock) {
    this.clock = clock;
    this.lastSnapshotAt = clock.getAsLong();
  }

  long millis() {
    long now = clock.getAsLong();
    long earliest = floor.get();
    return now <= earliest ? earliest : floor.accumulateAndGet(now, Math::max);
  }

  /**
   * The state is two longs: the time now, and for how long the writer may go on without a
   * checkpoint.
   */
  @Override
  public synchronized byte[] snapshot() {
    longestBetweenSnapshots = Math.max(longestBetweenSnapshots, clock.getAsLong() - lastSnapshotAt);
    lastSnapshotAt = clock.getAsLong();
    return ByteBuffer.allocate(2 * Long.BYTES)
        .putLong(millis())
        .putLong(2 * longestBetweenSnapshots)
        .array();
  }

  /**
   * A clock that is behind also skips what the earlier writer may have used after its checkpoint.
   */
  @Override
  public Optional<String> restore(byte[] saved) {
    ByteBuffer state = ByteBuffer.wrap(saved);
    long time = state.getLong();
    long behind = time - clock.getAsLong();
    floor.accumulateAndGet(behind > 0 ? time + state.getLong() : time, Math::max);
    return behind > 0
        ? Optional.of(
            "their cells would be hidden behind older ones, since this clock is "
                + behind
                + " ms behind the checkpoint's")
        : Optional.empty();
  }
}
