package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.sink.LateEffect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * The keys of requests that went unanswered, for as long as the service may still apply those. The
 * same changes may be sent again at once. A later change waits, or it could be undone.
 */
@RequiredArgsConstructor
final class UnansweredKeys {
  /** What a key and the objects around it take on the heap. */
  private static final int BYTES_PER_KEY = 200;

  private final long lateNanos;

  /** They are in the order in which they expire. */
  private final Map<Object, Doubt> keys = new LinkedHashMap<>();

  /** When the last of them expires. */
  @Getter private long settledAt;

  /** What is in doubt about one key. */
  @AllArgsConstructor(access = AccessLevel.PRIVATE)
  static final class Doubt {
    @Getter private final long endsAt;
    private final LateEffect effect;

    /** How many of the key's oldest unsent entries only repeat what is in doubt, or are spared. */
    private int repeats;

    boolean allows(PendingEntry next) {
      return repeats > 0 || effect.spares(next.entry());
    }

    void sent() {
      repeats = Math.max(0, repeats - 1);
    }

    /** An entry that was allowed has failed, and is the key's oldest again. */
    void returned() {
      repeats++;
    }

    boolean hasRepeats() {
      return repeats > 0;
    }
  }

  /** Notes that the entries, which are now the key's oldest unsent ones, may be applied late. */
  void add(Object key, List<PendingEntry> entries, long now) {
    if (lateNanos == 0) {
      return;
    }
    Doubt earlier = keys.remove(key);
    LateEffect effect = earlier == null ? entries.get(0).entry().lateEffect() : earlier.effect;
    for (PendingEntry entry : entries) {
      effect = effect.and(entry.entry().lateEffect());
    }
    settledAt = now + lateNanos;
    keys.put(key, new Doubt(settledAt, effect, entries.size()));
  }

  @Nullable Doubt of(@Nullable Object key) {
    return keys.isEmpty() ? null : keys.get(key);
  }

  void expire(long now) {
    while (nextExpiry() <= now) {
      keys.remove(keys.keySet().iterator().next());
    }
  }

  long nextExpiry() {
    return keys.isEmpty() ? Ticker.NEVER : keys.values().iterator().next().endsAt;
  }

  long heapBytes() {
    return (long) keys.size() * BYTES_PER_KEY;
  }
}
