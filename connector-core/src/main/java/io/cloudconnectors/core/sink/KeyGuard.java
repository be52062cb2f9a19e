package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Refuses composite keys that could stand for two different rows. One thread uses it.
 *
 * <p>A key can be taken apart in one way only, as long as all parts but one always hold the same
 * number of the separators beside them: count those from the left up to that part, and from the
 * right down to it. An empty separator stands at every position, so for it that number is the
 * part's width.
 */
@RequiredArgsConstructor
public final class KeyGuard {
  private final List<String> names;

  /** What stands between each part and the next. */
  private final byte[][] separators;

  /** The parts that are binary numbers, whose width alone tells where they end. */
  private final BitSet binary;

  /** This ends the message, as in "both vary in width; set a delimiter". */
  private final String advice;

  /** The measures of the first key's parts. */
  private long @Nullable [] first;

  /** The one part whose measure has differed from the first key's; -1 if none has. */
  private int varying = -1;

  /**
   * The key holds the parts, of these widths, with the separators between them and from this offset
   * on.
   */
  public void check(byte[] key, int offset, int[] widths) {
    long[] measures = new long[widths.length];
    int start = offset;
    for (int i = 0; i < widths.length; i++) {
      measures[i] = binary.get(i) ? widths[i] : measure(key, start, widths[i], i);
      start += widths[i] + (i < separators.length ? separators[i].length : 0);
    }
    first = first == null ? measures : first;
    for (int i = 0; i < measures.length; i++) {
      if (measures[i] != first[i]) {
        if (varying >= 0 && varying != i) {
          throw new BadValueException(
              "different rows could get the same row key, because "
                  + Excerpt.of(names.get(varying))
                  + " and "
                  + Excerpt.of(names.get(i))
                  + " "
                  + advice);
        }
        varying = i;
      }
    }
  }

  private long measure(byte[] key, int start, int width, int part) {
    boolean after =
        part < separators.length
            && (part == 0 || !Arrays.equals(separators[part - 1], separators[part]));
    return (part > 0 ? count(separators[part - 1], key, start, width) << 32 : 0)
        | (after ? count(separators[part], key, start, width) : 0);
  }

  private static long count(byte[] separator, byte[] key, int start, int width) {
    if (separator.length == 0) {
      return width;
    }
    long found = 0;
    // A separator can also begin inside the one before the part.
    for (int at = Math.max(0, start - separator.length + 1);
        at < start + width && at + separator.length <= key.length;
        at++) {
      int same = 0;
      while (same < separator.length && key[at + same] == separator[same]) {
        same++;
      }
      found += same == separator.length ? 1 : 0;
    }
    return found;
  }
}
