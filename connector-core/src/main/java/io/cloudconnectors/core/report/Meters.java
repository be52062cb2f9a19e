package io.cloudconnectors.core.report;

import io.cloudconnectors.core.engine.Engine;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.common.metrics.AbstractMetricsContext;
import org.apache.seatunnel.api.common.metrics.Counter;
import org.apache.seatunnel.api.common.metrics.MetricsContext;

/**
 * What one task has done. Any thread counts; the engine's counters, which not every engine makes
 * thread-safe, follow when they are {@linkplain #publish published}.
 */
@RequiredArgsConstructor
public final class Meters {
  public static final String SINK = "CloudSink";
  public static final String SOURCE = "CloudSource";

  /** Each is published under the task's prefix and this name. */
  @RequiredArgsConstructor
  public enum Meter {
    ROWS("Rows"),
    BYTES("Bytes"),
    REQUESTS("Requests"),
    RETRIES("Retries"),
    THROTTLES("Throttles"),
    BAD_ROWS("BadRows"),
    SKIPPED_ROWS("SkippedRows"),
    CONSUMED_CAPACITY("ConsumedCapacity"),
    /** A level, and not a sum. */
    STREAM_LAG_MS("StreamLagMs");

    private final String metric;
  }

  private final String prefix;
  private final MetricsContext engine;
  private final Map<Meter, DoubleAdder> totals = new ConcurrentHashMap<>();
  private final Map<Meter, Long> published = new EnumMap<>(Meter.class);
  private final Map<Meter, Counter> counters = new EnumMap<>(Meter.class);

  /** These meters are for work that no engine watches. */
  public static Meters unwatched() {
    return new Meters("", new AbstractMetricsContext() {});
  }

  public void add(Meter meter, double amount) {
    if (amount != 0) {
      totals.computeIfAbsent(meter, each -> new DoubleAdder()).add(amount);
    }
  }

  /** Only one thread may set a level. */
  public void set(Meter meter, long level) {
    add(meter, (double) (level - get(meter)));
  }

  public long get(Meter meter) {
    DoubleAdder total = totals.get(meter);
    return total == null ? 0 : Math.round(total.sum());
  }

  /** Publishes changes, since several plugins of one task may share a counter. */
  public synchronized void publish() {
    for (Meter meter : totals.keySet()) {
      long change = get(meter) - published.getOrDefault(meter, 0L);
      counters.computeIfAbsent(meter, each -> engine.counter(prefix + each.metric)).inc(change);
      if (meter == Meter.BAD_ROWS && Engine.current() == Engine.ZETA) {
        countAsFailed(change);
      }
      published.merge(meter, change, Long::sum);
    }
  }

  /**
   * Zeta's "Failed Count" is the rows that its sources emitted less those that it gave to its
   * sinks.
   */
  private void countAsFailed(long rows) {
    if (prefix.equals(SINK)) {
      engine.counter("SinkWriteCount").dec(rows);
    } else {
      engine.counter("SourceReceivedCount").inc(rows);
    }
  }
}
