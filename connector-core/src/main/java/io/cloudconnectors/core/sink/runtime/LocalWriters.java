package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.concurrent.Shared;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.sink.SessionState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * What the writers of one sink share within a JVM: the table's activity, and the restored session
 * states. Zeta gives no state to a writer that a higher parallelism adds, so such a writer takes
 * that of its neighbours. No row flows there until all writers have been made. Thread-safe.
 */
final class LocalWriters {
  private static final Shared<UUID, LocalWriters> BY_SINK =
      new Shared<>(sink -> new LocalWriters(), writers -> {});

  @Getter private final TableActivity activity = new TableActivity();

  /** This stands in for the cluster's map of {@link RestoredSchemas} where there is none. */
  @Getter private final ConcurrentMap<String, String> schemas = new ConcurrentHashMap<>();

  private final List<byte[]> restored = new ArrayList<>();

  /** The sessions of the writers, by their indexes. */
  private final Map<Integer, SessionState> sessions = new HashMap<>();

  private @Nullable String danger;

  static Shared<UUID, LocalWriters>.Lease of(UUID sink) {
    return BY_SINK.lease(sink);
  }

  /** Gives a state to all writers, and returns what would go wrong in one that did not get it. */
  synchronized Optional<String> share(byte[] state) {
    restored.add(state);
    for (SessionState session : sessions.values()) {
      session.restore(state).ifPresent(risk -> danger = risk);
    }
    return Optional.ofNullable(danger);
  }

  synchronized void add(int index, SessionState session) {
    sessions.put(index, session);
    restored.forEach(session::restore);
    notifyAll();
  }

  /** Waits for the writers of these indexes, and returns whether they all came to this JVM. */
  synchronized boolean await(int[] indexes, long nanos) throws InterruptedException {
    long deadline = Ticker.now() + nanos;
    while (!IntStream.of(indexes).allMatch(sessions::containsKey)) {
      if (Ticker.now() >= deadline) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, deadline - Ticker.now());
    }
    return true;
  }
}
