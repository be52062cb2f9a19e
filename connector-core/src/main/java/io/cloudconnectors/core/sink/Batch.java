package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ServiceFailure;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.Getter;
import lombok.Setter;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one request, all for one destination. The {@link Sender} records on it what became
 * of each. A run is a stretch of adjacent entries that have the same key.
 */
public final class Batch {
  @Getter private final @Nullable Object destination;
  @Getter private final List<Entry> entries;

  /** The sum of the entries' lengths. */
  @Getter private final int bytes;

  /** What the request cost; zero if the service does not say. */
  @Getter private double consumedUnits;

  @Getter private int skippedRows;

  /** What the request would have cost, in a dry run. */
  @Getter @Setter private long forecast;

  /** Until when each entry that was put off is to wait, by its index. */
  @Getter private final Map<Integer, Long> postponed = new HashMap<>();

  private final BitSet runStarts;
  private final BitSet stored;
  private final Map<Integer, ServiceFailure> failures = new HashMap<>();

  /** The bits are the indexes at which a run begins. */
  public Batch(@Nullable Object destination, List<Entry> entries, int bytes, BitSet runStarts) {
    this.destination = destination;
    this.entries = entries;
    this.bytes = bytes;
    this.runStarts = runStarts;
    this.stored = new BitSet(entries.size());
  }

  /** The index after the last entry of the run that begins at this one. */
  public int endOfRun(int index) {
    int next = runStarts.nextSetBit(index + 1);
    return next < 0 ? entries.size() : next;
  }

  public void stored(int index) {
    stored.set(index);
  }

  public void allStored() {
    stored.set(0, entries.size());
  }

  /** Records what the service said of this entry alone. */
  public void failed(int index, ServiceFailure failure) {
    stored.clear(index);
    failures.put(index, failure);
  }

  /**
   * Records that nothing is wrong, but that the entry and the rest of its run are to be sent again
   * at this time of the {@link Ticker}.
   */
  public void postpone(int index, long until) {
    for (int i = endOfRun(index) - 1; i >= index; i--) {
      postponed.put(i, until);
    }
  }

  /**
   * Records that a stored entry has changed nothing, because the table holds a row that takes
   * precedence.
   */
  public void skipped() {
    skippedRows++;
  }

  public void consumed(double units) {
    consumedUnits = units;
  }

  /**
   * The first index from this one on whose entry is not stored; the number of entries if all are.
   */
  public int nextUnstored(int from) {
    return stored.nextClearBit(from);
  }

  /** Returns null if the entry is stored, or nothing was recorded of it. */
  public @Nullable ServiceFailure failure(int index) {
    return failures.get(index);
  }
}
