package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.failure.RetryDeadline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import lombok.Getter;
import lombok.Setter;
import org.jspecify.annotations.Nullable;

/**
 * The unsent entries of one key, oldest first. It is in exactly one place at a time: in a {@link
 * DestinationQueue}, in a request that is in flight, or backing off. That is what keeps a key's
 * changes in order.
 */
final class KeyQueue {
  @Getter private final @Nullable Object key;

  /** This is kept here because the key has left the processor's cache by the time it is stored. */
  private final int hash;

  /** Most keys have one entry at a time, so only the later ones take a collection. */
  @Getter private @Nullable PendingEntry first;

  private @Nullable Deque<PendingEntry> later;

  /** The total of the destination's queue while this one waits there, which it keeps up to date. */
  private @Nullable BatchSize destinationSize;

  /** When it is to be sent, even in a batch that is not full. */
  @Getter private long dueAt;

  /** The attempts at the oldest unstored entry. It is null until one of them has failed. */
  @Getter private @Nullable RetryDeadline deadline;

  /** The most entries of a batch that it joins. This shrinks during the search for a bad row. */
  @Getter private int largestBatch = Integer.MAX_VALUE;

  /** It is null unless an earlier request of this key may still be applied. */
  @Getter @Setter private UnansweredKeys.@Nullable Doubt doubt;

  KeyQueue(@Nullable Object key) {
    this.key = key;
    this.hash = Objects.hashCode(key);
  }

  /** Queues are equal if their keys are, so that a map of queues finds a key's. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyQueue && Objects.equals(key, ((KeyQueue) other).key);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  void addLast(PendingEntry entry) {
    if (first == null) {
      first = entry;
    } else {
      later().addLast(entry);
    }
    if (destinationSize != null) {
      destinationSize.add(entry);
    }
  }

  /** Takes back an entry from a request that failed. */
  void addFirst(PendingEntry entry) {
    if (first != null) {
      later().addFirst(first);
    }
    first = entry;
    if (doubt != null) {
      doubt.returned();
    }
  }

  /** The oldest entry, unless it must wait until an unanswered request can no longer undo it. */
  @Nullable PendingEntry sendable() {
    return first == null || doubt == null || doubt.allows(first) ? first : null;
  }

  PendingEntry removeFirst() {
    if (doubt != null) {
      doubt.sent();
    }
    PendingEntry entry = Objects.requireNonNull(first);
    first = later == null ? null : later.pollFirst();
    if (destinationSize != null) {
      destinationSize.remove(entry);
    }
    return entry;
  }

  private Deque<PendingEntry> later() {
    if (later == null) {
      later = new ArrayDeque<>(2);
    }
    return later;
  }

  /** Counts its entries in a destination's total, from now until {@link #leaveDestination}. */
  void joinDestination(BatchSize total) {
    destinationSize = total;
    total.add(Objects.requireNonNull(first));
    if (later != null) {
      later.forEach(total::add);
    }
  }

  void leaveDestination() {
    BatchSize total = Objects.requireNonNull(destinationSize);
    destinationSize = null;
    if (first != null) {
      total.remove(first);
      if (later != null) {
        later.forEach(total::remove);
      }
    }
  }

  /** What waits at this queue's destination; null if the queue itself is not waiting there. */
  @Nullable BatchSize waitingAtDestination() {
    return destinationSize;
  }

  void sendBy(long time) {
    dueAt = time;
  }

  void retryUnder(RetryDeadline attempts) {
    deadline = attempts;
  }

  /** Forgets the failed attempts, because another entry is now the oldest. */
  void resetAttempts() {
    deadline = null;
    largestBatch = Integer.MAX_VALUE;
  }

  /** One of so many entries is bad, so this key's go into a batch of half as many next. */
  void bisect(int suspects) {
    deadline = null;
    largestBatch = suspects / 2;
  }
}
