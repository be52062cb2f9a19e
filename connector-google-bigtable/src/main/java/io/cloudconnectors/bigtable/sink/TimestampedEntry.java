package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.sink.Entry;
import io.cloudconnectors.core.sink.LateEffect;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.Setter;

/**
 * An entry whose mutations all have one timestamp. Bigtable shows a column's newest cell, and our
 * deletes spare newer ones, so most such entries give the same row in any order.
 *
 * <p>A set of columns is a long in which each column has one bit, which others may share.
 */
final class TimestampedEntry extends Entry {

  private final long micros;
  private final long sets;
  private final long deletes;
  @Getter @Setter private boolean continues;

  TimestampedEntry(RowKey key, byte[] bytes, int mutations, long micros, long sets, long deletes) {
    super(key, bytes, mutations, false);
    this.micros = micros;
    this.sets = sets;
    this.deletes = deletes;
  }

  /** An entry that clears a whole family spares no cell, and so is in order with no other. */
  static TimestampedEntry unbounded(RowKey key, byte[] bytes, int mutations) {
    return new TimestampedEntry(key, bytes, mutations, Long.MAX_VALUE, -1, -1);
  }

  @Override
  public LateEffect lateEffect() {
    return new Effect(micros, sets, deletes);
  }

  @RequiredArgsConstructor
  private static final class Effect implements LateEffect {
    private final long latestMicros;
    private final long sets;
    private final long deletes;

    /** A delete leaves no trace, so a cell that arrives after it is stored, however old it is. */
    @Override
    public boolean spares(Entry entry) {
      TimestampedEntry later = (TimestampedEntry) entry;
      return (later.deletes & sets) == 0
          && (later.micros > latestMicros || (later.sets & (sets | deletes)) == 0);
    }

    @Override
    public LateEffect and(LateEffect effect) {
      Effect other = (Effect) effect;
      return new Effect(
          Math.max(latestMicros, other.latestMicros), sets | other.sets, deletes | other.deletes);
    }
  }
}
