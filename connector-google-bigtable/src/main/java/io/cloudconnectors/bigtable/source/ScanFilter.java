package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.RowFilter;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.codec.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The filter that fetches the newest cell of each wanted column inside the time window. */
final class ScanFilter {
  private static final int MAX_BYTES = 20_000;

  /**
   * Bigtable drops a row of which no cell passes. One more cell of any column, without its value,
   * keeps it; the label tells the decoder that it is no data.
   */
  private static final RowFilter ANY_CELL =
      chain(
          filter().setCellsPerRowLimitFilter(1),
          filter().setStripValueTransformer(true),
          filter().setApplyLabelTransformer("row"));

  private ScanFilter() {}

  /**
   * Where the columns' names are too long for a filter, more is fetched and the decoder drops it.
   */
  static RowFilter of(List<Column> columns, TimeWindow window) {
    RowFilter.Builder newest = filter().setCellsPerColumnLimitFilter(1);
    RowFilter wanted = newest.build();
    if (columns.isEmpty()) {
      wanted = ANY_CELL;
    } else {
      for (RowFilter names : Arrays.asList(families(Column.families(columns)), exactly(columns))) {
        if (names.getSerializedSize() <= MAX_BYTES) {
          wanted = interleave(Arrays.asList(chain(names.toBuilder(), newest), ANY_CELL));
        }
      }
    }
    // The window comes first, or a newer cell outside it would hide the newest one inside.
    return window.isAllTime()
        ? wanted
        : chain(filter().setTimestampRangeFilter(window.toRange()), wanted.toBuilder());
  }

  private static RowFilter exactly(List<Column> columns) {
    List<RowFilter> byFamily = new ArrayList<>();
    columns.stream()
        .collect(
            Collectors.groupingBy(
                Column::family,
                TreeMap::new,
                Collectors.mapping(Column::qualifier, Collectors.toSet())))
        .forEach(
            (family, qualifiers) ->
                byFamily.add(
                    chain(
                        families(Collections.singleton(family)).toBuilder(),
                        filter()
                            .setColumnQualifierRegexFilter(
                                ByteString.copyFromUtf8(anyOf(qualifiers))))));
    return byFamily.size() == 1 ? byFamily.get(0) : interleave(byFamily);
  }

  private static RowFilter families(Set<String> names) {
    return filter().setFamilyNameRegexFilter(anyOf(names)).build();
  }

  /** An RE2 pattern that matches these names and nothing else. */
  private static String anyOf(Set<String> names) {
    return names.stream().map(ScanFilter::literal).collect(Collectors.joining("|", "(?:", ")"));
  }

  private static String literal(String name) {
    StringBuilder pattern = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c >= 0x80 || c == '_' || Character.isLetterOrDigit(c)) {
        pattern.append(c);
      } else {
        pattern.append(String.format(Locale.ROOT, "\\x%02x", (int) c));
      }
    }
    return pattern.toString();
  }

  private static RowFilter chain(RowFilter.Builder... steps) {
    RowFilter.Chain.Builder chain = RowFilter.Chain.newBuilder();
    Arrays.stream(steps).forEach(chain::addFilters);
    return filter().setChain(chain).build();
  }

  private static RowFilter interleave(List<RowFilter> branches) {
    return filter()
        .setInterleave(RowFilter.Interleave.newBuilder().addAllFilters(branches))
        .build();
  }

  private static RowFilter.Builder filter() {
    return RowFilter.newBuilder();
  }
}
