package io.cloudconnectors.core.concurrent;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/**
 * Costly clients, one for each distinct setting however many tables and tasks use it. A client is
 * closed when its last lease is.
 */
@RequiredArgsConstructor
public final class Shared<K, V> {
  private final Function<K, V> opener;
  private final Consumer<V> closer;
  private final Map<K, V> values = new HashMap<>();
  private final Map<K, Integer> leases = new HashMap<>();

  public synchronized Lease lease(K key) {
    V value = values.computeIfAbsent(key, absent -> OwnThread.get(() -> opener.apply(key)));
    leases.merge(key, 1, Integer::sum);
    return new Lease(key, value);
  }

  /** Whether that was the last lease. */
  private synchronized boolean release(K key) {
    boolean last =
        leases.computeIfPresent(key, (k, count) -> count == 1 ? null : count - 1) == null;
    if (last) {
      values.remove(key);
    }
    return last;
  }

  /** One user's hold on a client. Closing it twice is harmless. */
  @RequiredArgsConstructor(access = AccessLevel.PRIVATE)
  public final class Lease implements AutoCloseable {
    private final K key;
    private final V value;
    private final AtomicBoolean closed = new AtomicBoolean();

    public V get() {
      return value;
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true) && release(key)) {
        OwnThread.get(() -> {
          closer.accept(value);
          return value;
        });
      }
    }
  }
}
