package io.cloudconnectors.bench.datahub;

import static io.cloudconnectors.bench.datahub.DataHubServer.SHARDS;

import io.cloudconnectors.bench.Delays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import lombok.RequiredArgsConstructor;

/** Lets a topic's rows appear one by one, shard after shard, and times their way back. */
@RequiredArgsConstructor
final class Trickle {
  private static final long LEAD = TimeUnit.SECONDS.toNanos(2);
  private static final long SPAN = TimeUnit.SECONDS.toNanos(15);
  private static final long UNSTARTED = Long.MIN_VALUE;

  private final long rows;
  private final Delays delays = new Delays();
  private final AtomicLong firstRead = new AtomicLong(UNSTARTED);

  /** How many of the shard's rows have been written by now. The first read starts the clock. */
  int written(int shard) {
    long now = System.nanoTime();
    firstRead.compareAndSet(UNSTARTED, now);
    return (int)
        LongStream.range(first(shard), first(shard + 1))
            .filter(number -> writtenAt(number) <= now)
            .count();
  }

  void mirrored(long number, long at) {
    delays.add(at - writtenAt(number));
  }

  boolean isOver() {
    return delays.count() >= rows
        || (firstRead.get() != UNSTARTED && System.nanoTime() - firstRead.get() > 3 * SPAN);
  }

  String endTrial() {
    firstRead.set(UNSTARTED);
    return delays.endTrial();
  }

  private long first(int shard) {
    return rows * shard / SHARDS;
  }

  private long writtenAt(long number) {
    int shard = (int) (((number + 1) * SHARDS - 1) / rows);
    return firstRead.get() + LEAD + ((number - first(shard)) * SHARDS + shard) * SPAN / rows;
  }
}
