package io.cloudconnectors.core.sink;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The unsent entries of one key, oldest first. A chain is in exactly one place: in a lane, in a
 * batch that is in flight, or backing off. That is what keeps a key's changes in order.
 */
final class Chain {
  static final long NEVER = Long.MAX_VALUE;

  final @Nullable Object key;

  /** Kept here, since the key itself has left the processor's cache when the chain ends. */
  private final int hash;

  @Nullable Entry first;
  private @Nullable Entry last;

  /** The lane in which the chain waits, if it does. */
  @Nullable Lane lane;

  /** When the chain is to be sent even in a batch that is not full. */
  long dueAt;

  // The story of the oldest entry that is not yet stored.
  long firstSentAt = NEVER;
  int attempts;
  int retries;
  int largestBatch = Integer.MAX_VALUE;

  Chain(@Nullable Object key) {
    this.key = key;
    this.hash = Objects.hashCode(key);
  }

  /** Chains are equal if their keys are, so that a set of chains finds a key's. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Chain && Objects.equals(key, ((Chain) other).key);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  void append(Entry entry) {
    if (last == null) {
      first = entry;
    } else {
      last.next = entry;
    }
    last = entry;
  }

  void prepend(Entry entry) {
    entry.next = first;
    first = entry;
    if (last == null) {
      last = entry;
    }
  }

  Entry removeFirst() {
    Entry entry = Objects.requireNonNull(first);
    first = entry.next;
    entry.next = null;
    if (first == null) {
      last = null;
    }
    return entry;
  }

  void startAfresh() {
    firstSentAt = NEVER;
    attempts = 0;
    retries = 0;
    largestBatch = Integer.MAX_VALUE;
  }
}
