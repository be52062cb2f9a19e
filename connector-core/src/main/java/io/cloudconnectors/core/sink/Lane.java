package io.cloudconnectors.core.sink;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The chains that are free to be sent to one place, and the cutting of batches from them. */
@RequiredArgsConstructor
final class Lane {
  final @Nullable Object id;
  final Load load = new Load();
  long dueAt = Chain.NEVER;
  private final Deque<Chain> chains = new ArrayDeque<>();

  /** A chain that has been tried before goes first, since its deadline is running. */
  void add(Chain chain) {
    if (chain.firstSentAt == Chain.NEVER) {
      chains.addLast(chain);
    } else {
      chains.addFirst(chain);
    }
    chain.lane = this;
    dueAt = Math.min(dueAt, chain.dueAt);
    for (Entry entry = chain.first; entry != null; entry = entry.next) {
      load.add(entry);
    }
  }

  boolean isEmpty() {
    return chains.isEmpty();
  }

  /** Takes at least one entry. */
  Batch cut(BatchLimits limits, long now) {
    int expected = (int) Math.min(load.entries, limits.entries());
    List<Entry> entries = new ArrayList<>(expected);
    List<Chain> sources = new ArrayList<>(expected);
    Load taken = new Load();
    int largest = Integer.MAX_VALUE;
    long firstSentAt = now;
    while (!chains.isEmpty()) {
      Chain chain = chains.getFirst();
      largest = Math.min(largest, chain.largestBatch);
      int before = entries.size();
      boolean insidePair = false;
      while (chain.first != null
          && (entries.isEmpty()
              || (entries.size() < largest
                  && (insidePair || taken.hasRoomFor(chain.first, limits))))
          && (limits.runs() || entries.size() == before)) {
        Entry entry = chain.removeFirst();
        insidePair = entry.secondHalf != null;
        entries.add(entry);
        sources.add(chain);
        taken.add(entry);
        load.remove(entry);
      }
      if (entries.size() == before) {
        break;
      }
      leave(chains.removeFirst(), now);
      firstSentAt = Math.min(firstSentAt, chain.firstSentAt);
    }
    dueAt = chains.isEmpty() ? Chain.NEVER : chains.getFirst().dueAt;
    return new Batch(id, entries, sources, taken, firstSentAt, now);
  }

  private void leave(Chain chain, long now) {
    chain.lane = null;
    chain.firstSentAt = Math.min(chain.firstSentAt, now);
    for (Entry entry = chain.first; entry != null; entry = entry.next) {
      load.remove(entry);
    }
  }
}
