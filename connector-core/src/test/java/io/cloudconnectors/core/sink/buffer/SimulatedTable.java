package io.cloudconnectors.core.sink.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.Sender;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import lombok.Getter;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;

/** A {@link TableBuffer} and a service in simulated time, with no threads. */
final class SimulatedTable implements Sender {
  static final long MILLI = 1_000_000;
  private static final JobOptions NO_OPTIONS =
      JobOptions.of("test", SinkOptions.ALL, ReadonlyConfig.fromMap(Map.of()));
  static final SinkSettings DEFAULTS = SinkSettings.from(NO_OPTIONS);
  static final RetryPolicy RETRIES = SinkOptions.retries(NO_OPTIONS);
  static final ServiceFailure THROTTLED =
      new ServiceFailure(ServiceFailure.Kind.THROTTLED, "slow down");

  /** What the table does with a request. */
  interface Service {
    void answer(Batch batch) throws IOException;
  }

  private record Reply(long at, Request request) {}

  @Getter private final BatchLimits limits;
  final TableBuffer buffer;
  final List<Request> sent = new ArrayList<>();
  final List<Rejection> rejections = new ArrayList<>();
  private final Queue<Reply> replies = new PriorityQueue<>(Comparator.comparingLong(Reply::at));
  Service service = Batch::allStored;
  LongSupplier latency = () -> 10 * MILLI;
  Function<Entry, Object> destinations = entry -> null;
  long now;
  int mostInFlight;

  SimulatedTable(BatchLimits limits) {
    this(limits, WriteLimits.none(), RETRIES, new TableActivity());
  }

  SimulatedTable(
      BatchLimits limits, WriteLimits rates, RetryPolicy retries, TableActivity activity) {
    this.limits = limits;
    this.buffer =
        new TableBuffer(
            new Target("write to table", new Tally(), this, retries, rates, activity), DEFAULTS);
  }

  static Entry entry(Object key, int version, boolean supersedes) {
    return new Entry(key, ByteBuffer.allocate(100).putInt(version).array(), 1, supersedes);
  }

  static int versionOf(Entry entry) {
    return ByteBuffer.wrap(entry.bytes()).getInt();
  }

  /** Stores the entries whose indexes pass, and reports the failure for each of the others. */
  static void answer(Batch batch, IntPredicate stored, ServiceFailure failure) {
    for (int i = 0; i < batch.entries().size(); i++) {
      if (stored.test(i)) {
        batch.stored(i);
      } else {
        batch.failed(i, failure);
      }
    }
  }

  @Override
  public Object destination(Entry entry) {
    return destinations.apply(entry);
  }

  @Override
  public void send(Batch batch) throws IOException {
    service.answer(batch);
  }

  void write(Entry entry) {
    waitUntil(() -> !buffer.isFull());
    buffer.add(new PendingEntry(entry, null), now);
    dispatch();
  }

  void drain() {
    waitUntil(this::isIdle);
  }

  private void waitUntil(BooleanSupplier done) {
    buffer.beginFlush();
    while (!done.getAsBoolean()) {
      step();
    }
    buffer.endFlush();
  }

  /** When the next reply or alarm comes. */
  long nextEventAt() {
    dispatch();
    return Math.min(buffer.wakeAt(), replies.isEmpty() ? Ticker.NEVER : replies.element().at());
  }

  /** Moves on to the next event. A request takes effect when it is answered. */
  void step() {
    long next = nextEventAt();
    assertThat(next).as("the next event").isBetween(now, Ticker.NEVER - 1);
    now = next;
    if (!replies.isEmpty() && replies.element().at() == now) {
      Request request = replies.remove().request();
      request.send(this);
      buffer.settle(request, now, rejections::add);
    }
    buffer.checkDeadlines(now);
  }

  boolean isIdle() {
    return buffer.heapBytes() == 0;
  }

  private void dispatch() {
    for (Request request = buffer.take(now); request != null; request = buffer.take(now)) {
      sent.add(request);
      replies.add(new Reply(now + latency.getAsLong(), request));
      mostInFlight = Math.max(mostInFlight, replies.size());
    }
  }
}
