package io.cloudconnectors.core.sink;

import java.util.Objects;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * The unsent entries of one key, oldest first. A chain is in exactly one place: in a lane, in a
 * batch that is in flight, or backing off. That is what keeps a key's changes in order.
 */
@RequiredArgsConstructor
final class Chain {
  static final long NEVER = Long.MAX_VALUE;

  final @Nullable Object key;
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
