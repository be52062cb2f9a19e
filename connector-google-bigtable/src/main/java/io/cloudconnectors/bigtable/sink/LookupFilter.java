package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.v2.ColumnRange;
import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.TimestampRange;
import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.source.ScanFilter;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Narrows a look-up to the span of columns, and of versions, that its entries touch. A wide row is
 * then not read whole for each part of it.
 */
final class LookupFilter {
  /** With bounds of this length, the ranges of a table's 100 families fit into a filter. */
  private static final int LONGEST_BOUND = 48;

  private static final int MOST_FAMILIES = 100;
  private static final Comparator<ByteString> ORDER =
      ByteString.unsignedLexicographicalComparator();

  /** The least and the greatest qualifier, by family. */
  private final Map<String, ByteString[]> spans = new HashMap<>();

  private final Set<String> wholeFamilies = new HashSet<>();
  private boolean wholeRows;
  private long earliest = Long.MAX_VALUE;
  private long latest;

  void include(RowChange change) {
    change.set().forEach(this::include);
    change.deleted().forEach(this::include);
    wholeFamilies.addAll(change.clearedFamilies());
    wholeRows |= change.deletesRow();
  }

  private void include(Cell cell) {
    ByteString qualifier = cell.qualifier();
    ByteString[] span =
        spans.computeIfAbsent(cell.family(), family -> new ByteString[] {qualifier, qualifier});
    if (ORDER.compare(qualifier, span[0]) < 0) {
      span[0] = qualifier;
    } else if (ORDER.compare(qualifier, span[1]) > 0) {
      span[1] = qualifier;
    }
    earliest = Math.min(earliest, cell.micros());
    latest = Math.max(latest, cell.micros());
  }

  RowFilter newest() {
    return ScanFilter.newestIn(columns());
  }

  /** Every table takes a window of whole milliseconds, and an end of 0 leaves it open. */
  RowFilter versions() {
    long step = TableDefinition.MILLISECOND;
    return ScanFilter.versionsIn(
        columns(),
        TimestampRange.newBuilder()
            .setStartTimestampMicros(earliest / step * step)
            .setEndTimestampMicros(latest > Long.MAX_VALUE - step ? 0 : latest / step * step + step)
            .build());
  }

  private List<RowFilter> columns() {
    Set<String> families = Sets.union(spans.keySet(), wholeFamilies);
    if (wholeRows || families.size() > MOST_FAMILIES) {
      return Collections.singletonList(RowFilter.newBuilder().setPassAllFilter(true).build());
    }
    return families.stream()
        .map(family -> RowFilter.newBuilder().setColumnRangeFilter(range(family)).build())
        .collect(Collectors.toList());
  }

  private ColumnRange range(String family) {
    ColumnRange.Builder range = ColumnRange.newBuilder().setFamilyName(family);
    ByteString[] span = wholeFamilies.contains(family) ? null : spans.get(family);
    if (span != null) {
      range.setStartQualifierClosed(span[0].substring(0, Math.min(span[0].size(), LONGEST_BOUND)));
      if (span[1].size() <= LONGEST_BOUND) {
        range.setEndQualifierClosed(span[1]);
      }
    }
    return range.build();
  }
}
