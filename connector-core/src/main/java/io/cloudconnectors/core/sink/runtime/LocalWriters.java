package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.sink.SessionState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import lombok.Getter;

/**
 * What the writers of one sink share within a JVM: the table's activity, and the restored session
 * states. Zeta gives no state to a writer that a higher parallelism adds, so such a writer takes
 * that of its neighbours. No row flows there until all writers have been made. Thread-safe.
 */
final class LocalWriters {
  private static final Shared<UUID, LocalWriters> BY_SINK =
      new Shared<>(sink -> new LocalWriters(), writers -> {});

  @Getter private final TableActivity activity = new TableActivity();
  private final List<byte[]> restored = new ArrayList<>();

  /** The sessions of the writers that were given no state, by their indexes. */
  private final Map<Integer, SessionState> stateless = new HashMap<>();

  static Shared<UUID, LocalWriters>.Lease of(UUID sink) {
    return BY_SINK.lease(sink);
  }

  synchronized void share(byte[] state) {
    restored.add(state);
    stateless.values().forEach(session -> session.restore(state));
  }

  synchronized void addStateless(int index, SessionState session) {
    stateless.put(index, session);
    restored.forEach(session::restore);
    notifyAll();
  }

  /** Waits for the writers of a range of indexes, and returns whether they all came to this JVM. */
  synchronized boolean awaitStateless(int from, int to, long nanos) throws InterruptedException {
    long deadline = Ticker.now() + nanos;
    while (!IntStream.range(from, to).allMatch(stateless::containsKey)) {
      if (Ticker.now() >= deadline) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, deadline - Ticker.now());
    }
    return true;
  }
}
