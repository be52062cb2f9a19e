package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.source.Split;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** How a table is cut into scan segments. A split's range is its segment and their number. */
@Value
class Segments implements Serializable {
  private static final long serialVersionUID = 1L;

  static final int MOST = 1_000_000;
  static final int PER_READER = 8;

  private static final String NAME = "segment-";
  private static final long SMALLEST_BYTES = 1L << 20;
  private static final long LARGEST_BYTES = 2L << 30;

  /** The job's own choice, if any. */
  @Nullable Integer chosen;

  /** The size is up to six hours old, and 0 if it is unknown. */
  long tableBytes;

  List<Split> splits(int parallelism) {
    int count = chosen == null ? count(parallelism) : chosen;
    return IntStream.range(0, count)
        .mapToObj(segment ->
            Split.of(
                NAME + segment,
                ByteBuffer.allocate(2 * Integer.BYTES).putInt(segment).putInt(count).array()))
        .collect(Collectors.toList());
  }

  /**
   * Enough to keep every reader's threads busy to the end, but no requests wasted on a small table.
   */
  private int count(int parallelism) {
    long busy = (long) parallelism * PER_READER;
    if (tableBytes > 0 && tableBytes < busy * SMALLEST_BYTES) {
      return parallelism * (int) Math.max(2, tableBytes / SMALLEST_BYTES / parallelism);
    }
    return (int) Math.min(MOST, busy * (1 + tableBytes / (busy * LARGEST_BYTES)));
  }

  static boolean includes(Split split) {
    return split.name().startsWith(NAME);
  }

  static int segmentOf(Split split) {
    return ByteBuffer.wrap(split.range()).getInt(0);
  }

  static int countOf(Split split) {
    return ByteBuffer.wrap(split.range()).getInt(Integer.BYTES);
  }
}
