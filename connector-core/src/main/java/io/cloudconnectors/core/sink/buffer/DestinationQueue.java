package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.sink.BatchLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The keys that are free to be sent to one destination. Requests are cut from its front. */
@RequiredArgsConstructor
final class DestinationQueue {
  @Getter private final @Nullable Object destination;
  @Getter private final BatchSize size = new BatchSize();

  /** When a request is to leave even if it is not full. */
  @Getter private long dueAt = Ticker.NEVER;

  private final Deque<KeyQueue> keys = new ArrayDeque<>();

  /** A key that has been tried before goes first, since its deadline is running. */
  void add(KeyQueue key) {
    if (key.deadline() == null) {
      keys.addLast(key);
    } else {
      keys.addFirst(key);
    }
    key.joinDestination(size);
    dueAt = Math.min(dueAt, key.dueAt());
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  /** Takes at least one entry. */
  Request cut(BatchLimits limits, long now) {
    Request.Builder request = new Request.Builder((int) Math.min(size.entries(), limits.entries()));
    int largest = Integer.MAX_VALUE;
    while (!keys.isEmpty()) {
      KeyQueue key = keys.getFirst();
      largest = Math.min(largest, key.largestBatch());
      if (!request.takeRun(key, limits, largest)) {
        break;
      }
      keys.removeFirst().leaveDestination();
    }
    dueAt = keys.isEmpty() ? Ticker.NEVER : keys.getFirst().dueAt();
    return request.build(destination, now);
  }
}
