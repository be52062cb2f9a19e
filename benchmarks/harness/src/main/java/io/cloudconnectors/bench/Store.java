package io.cloudconnectors.bench;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** What a server keeps in place of rows: the checksum last written to each numbered slot. */
public final class Store {
  private static final long EMPTY = 0;

  private final long[] expected;
  private final AtomicLongArray written;

  /** A table has a slot for each key; a log has one for each row. */
  public Store(long slots, LongUnaryOperator expectedChecksum) {
    expected = LongStream.range(0, slots).map(expectedChecksum).toArray();
    written = new AtomicLongArray(expected.length);
  }

  public void put(long slot, long checksum) {
    written.lazySet(Math.toIntExact(slot), checksum);
  }

  /** Compares every slot with what is expected, and empties it. */
  public Verdict audit() {
    boolean missing = false;
    boolean wrong = false;
    for (int slot = 0; slot < expected.length; slot++) {
      long checksum = written.getAndSet(slot, EMPTY);
      missing |= checksum == EMPTY;
      wrong |= checksum != expected[slot];
    }
    if (missing) {
      return Verdict.WRONG_COUNT;
    }
    return wrong ? Verdict.WRONG_VALUES : Verdict.EXACT;
  }
}
