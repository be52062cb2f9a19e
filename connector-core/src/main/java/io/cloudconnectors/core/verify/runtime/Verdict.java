package io.cloudconnectors.core.verify.runtime;

import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.verify.Comparison;
import lombok.RequiredArgsConstructor;
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one key after its rows so far. It is packed into a value of a {@link KeyTable}.
 */
@Value
@With
class Verdict {
  private static final int FLAG_BITS = 5;

  /** How the table's row compares with the job's. */
  @RequiredArgsConstructor
  enum Finding {
    EQUAL(Tally.Count.KEYS),
    MISSING(Tally.Count.MISSING),
    DIFFERENT(Tally.Count.DIFFERENT),
    OUTRANKED(Tally.Count.OUTRANKED);

    private static final Finding[] ALL = values();

    private final Tally.Count count;
  }

  Finding finding;
  boolean present;

  /**
   * Whether a row had a newer version than the table, so that an older one which is equal proves
   * nothing.
   */
  boolean stale;

  /** The number of its record among the task's findings. */
  long record;

  static Finding findingOf(Comparison comparison) {
    if (comparison.differences().isEmpty()) {
      return Finding.EQUAL;
    }
    if (comparison.precedence() == Comparison.Precedence.STORED) {
      return Finding.OUTRANKED;
    }
    return comparison.present() ? Finding.DIFFERENT : Finding.MISSING;
  }

  /**
   * Whether this verdict still holds after a later row of the key, which would not have taken its
   * row's place.
   */
  boolean outlasts(Comparison later) {
    Finding next = findingOf(later);
    return next == Finding.OUTRANKED || (next == Finding.EQUAL && stale && later.expected());
  }

  /** Whether writing the row would mend it. */
  boolean isMendable() {
    return finding == Finding.MISSING || finding == Finding.DIFFERENT;
  }

  /** Adds the verdict to a tally, or with a sign of -1 takes it back. */
  void count(KeyHash key, Tally tally, int sign) {
    tally.add(Tally.Count.KEYS, sign);
    if (finding != Finding.EQUAL) {
      tally.add(finding.count, sign);
    }
    if (present) {
      tally.add(Tally.Count.PRESENT, sign);
      tally.add(Tally.Count.PRESENT_HASHES, sign * key.high());
    }
  }

  @SuppressWarnings("EnumOrdinal") // It is never stored beyond the task.
  long packed() {
    return record << FLAG_BITS
        | (long) finding.ordinal() << 3
        | (present ? 4 : 0)
        | (stale ? 2 : 0)
        | 1;
  }

  static @Nullable Verdict unpacked(long bits) {
    return bits == 0
        ? null
        : new Verdict(
            Finding.ALL[(int) (bits >> 3) & 3],
            (bits & 4) != 0,
            (bits & 2) != 0,
            bits >> FLAG_BITS);
  }
}
