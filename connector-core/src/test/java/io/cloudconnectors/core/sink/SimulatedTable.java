package io.cloudconnectors.core.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.Backoff;
import io.cloudconnectors.core.option.JobOptions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import lombok.Getter;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;

/** An {@link Outbox} and a service in simulated time, with no threads. */
final class SimulatedTable implements Sender {
  static final long MILLI = 1_000_000;
  static final SinkSettings DEFAULTS =
      SinkSettings.from(JobOptions.of("test", SinkOptions.ALL, ReadonlyConfig.fromMap(Map.of())));

  private record Reply(long at, Batch batch) {}

  @Getter private final BatchLimits limits;
  @Getter private final RetryPolicy retries = new RetryPolicy(3, "max_retries", Backoff.DEFAULT);
  final Outbox outbox;
  final List<Batch> sent = new ArrayList<>();
  final List<Rejection> rejections = new ArrayList<>();
  private final Queue<Reply> replies = new PriorityQueue<>(Comparator.comparingLong(Reply::at));

  Consumer<Batch> service = batch -> batch.reportAll(Outcome.STORED);
  LongSupplier latency = () -> 10 * MILLI;
  Function<Entry, Object> lanes = entry -> null;
  long now;
  int mostInFlight;

  SimulatedTable(BatchLimits limits) {
    this(limits, Quota.unlimited());
  }

  SimulatedTable(BatchLimits limits, Quota quota) {
    this.limits = limits;
    this.outbox = new Outbox("table", this, DEFAULTS, quota);
  }

  static Entry entry(Object key, int version, boolean supersedes) {
    return new Entry(key, ByteBuffer.allocate(100).putInt(version).array(), 1, supersedes);
  }

  static int versionOf(Entry entry) {
    return ByteBuffer.wrap(entry.bytes()).getInt();
  }

  @Override
  public Object lane(Entry entry) {
    return lanes.apply(entry);
  }

  @Override
  public void send(Batch batch) {
    service.accept(batch);
  }

  void write(Entry entry) {
    waitUntil(() -> !outbox.isFull());
    outbox.add(entry, now);
    dispatch();
  }

  void drain() {
    waitUntil(() -> outbox.heapBytes() == 0);
  }

  private void waitUntil(BooleanSupplier done) {
    outbox.waiters++;
    while (!done.getAsBoolean()) {
      step();
    }
    outbox.waiters--;
  }

  /** Moves on to the next reply or alarm. A batch takes effect when it is answered. */
  void step() {
    dispatch();
    long next = Math.min(outbox.wakeAt(), replies.isEmpty() ? Chain.NEVER : replies.element().at());
    assertThat(next).as("the next event").isBetween(now, Chain.NEVER - 1);
    now = next;
    if (!replies.isEmpty() && replies.element().at() == now) {
      Batch batch = replies.remove().batch();
      send(batch);
      outbox.settle(batch, now, rejections::add);
    }
  }

  boolean isIdle() {
    return outbox.heapBytes() == 0;
  }

  private void dispatch() {
    for (Batch batch = outbox.take(now); batch != null; batch = outbox.take(now)) {
      sent.add(batch);
      replies.add(new Reply(now + latency.getAsLong(), batch));
      mostInFlight = Math.max(mostInFlight, replies.size());
    }
  }
}
