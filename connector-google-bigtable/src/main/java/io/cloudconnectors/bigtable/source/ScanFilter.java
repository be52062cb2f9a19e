package io.cloudconnectors.bigtable.source;

import com.google.bigtable.v2.RowFilter;
import com.google.bigtable.v2.TimestampRange;
import com.google.common.base.Strings;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.core.option.JobOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The filter that leaves out the rows and cells that a job does not want. */
public final class ScanFilter {
  private static final int MAX_BYTES = 20_000;
  private static final int MAX_PATTERN_BYTES = 16 << 10;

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

  static String keyPattern(JobOptions options) {
    String pattern = Strings.nullToEmpty(options.verbatim(BigtableSourceFactory.ROWKEY_REGEX));
    if (ByteString.copyFromUtf8(pattern).size() > MAX_PATTERN_BYTES) {
      throw options.invalid("option rowkey_regex takes at most 16 KiB");
    }
    return pattern;
  }

  static RowFilter of(BigtableSourceSettings settings, TimeWindow window) {
    RowLayout layout = settings.layout();
    return of(settings, window, layout == null ? null : layout.columns());
  }

  /** The same with only these columns. They are null in cell mode. */
  static RowFilter of(
      BigtableSourceSettings settings, TimeWindow window, @Nullable List<Column> columns) {
    List<RowFilter.Builder> steps = new ArrayList<>();
    ByteString pattern = ByteString.copyFromUtf8(settings.keyPattern());
    if (!pattern.isEmpty()) {
      steps.add(filter().setRowKeyRegexFilter(pattern));
    }
    // The window comes first, or a newer cell outside it would hide the newest one inside.
    if (!window.isAllTime()) {
      steps.add(filter().setTimestampRangeFilter(window.toRange()));
    }
    if (columns != null) {
      steps.add(newestOf(columns, MAX_BYTES - pattern.size()).toBuilder());
    } else if (settings.versions() > 0) {
      steps.add(filter().setCellsPerColumnLimitFilter(settings.versions()));
    } else {
      steps.add(filter().setPassAllFilter(true));
    }
    return steps.size() == 1
        ? steps.get(0).build()
        : chain(steps.toArray(new RowFilter.Builder[0]));
  }

  /** Every cell, or one of each row. */
  static RowFilter withoutValues(boolean allCells) {
    RowFilter.Builder stripped = filter().setStripValueTransformer(true);
    return allCells ? stripped.build() : chain(filter().setCellsPerRowLimitFilter(1), stripped);
  }

  /**
   * The newest cell of each column that one of these passes. A row that has none of them comes
   * without cells.
   */
  public static RowFilter newestIn(List<RowFilter> columns) {
    return interleave(
        Arrays.asList(
            chain(union(columns).toBuilder(), filter().setCellsPerColumnLimitFilter(1)), ANY_CELL));
  }

  /** The versions in a window of each column that one of these passes. */
  public static RowFilter versionsIn(List<RowFilter> columns, TimestampRange window) {
    return chain(union(columns).toBuilder(), filter().setTimestampRangeFilter(window));
  }

  private static RowFilter union(List<RowFilter> filters) {
    return filters.size() == 1 ? filters.get(0) : interleave(filters);
  }

  /**
   * Where the columns' names are too long for a filter, more is fetched and the decoder drops it.
   */
  private static RowFilter newestOf(List<Column> columns, int maxBytes) {
    if (columns.isEmpty()) {
      return ANY_CELL;
    }
    RowFilter.Builder newest = filter().setCellsPerColumnLimitFilter(1);
    for (RowFilter names : Arrays.asList(exactly(columns), families(Column.families(columns)))) {
      if (names.getSerializedSize() <= maxBytes) {
        return newestIn(Collections.singletonList(names));
      }
    }
    return newest.build();
  }

  private static RowFilter exactly(List<Column> columns) {
    List<RowFilter> byFamily =
        columns.stream()
            .collect(Collectors.groupingBy(Column::family, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(ScanFilter::ofOneFamily)
            .collect(Collectors.toList());
    return union(byFamily);
  }

  private static RowFilter ofOneFamily(List<Column> columns) {
    RowFilter family = families(Column.families(columns));
    if (columns.stream().anyMatch(Column::isMap)) {
      return family;
    }
    String qualifiers =
        anyOf(columns.stream().map(Column::qualifier).collect(Collectors.toSet()), true);
    return chain(
        family.toBuilder(),
        filter().setColumnQualifierRegexFilter(ByteString.copyFromUtf8(qualifiers)));
  }

  private static RowFilter families(Set<String> names) {
    return filter().setFamilyNameRegexFilter(anyOf(names, false)).build();
  }

  /**
   * An RE2 pattern that matches these names and nothing else, but perhaps in any letter case, so
   * that the decoder can refuse a field that is misspelled so. Its group is a plain one, because
   * data.proto forbids a colon anywhere in a family's pattern.
   */
  private static String anyOf(Set<String> names, boolean anyCase) {
    return names.stream()
        .map(name -> literal(name, anyCase))
        .collect(Collectors.joining("|", "(", ")"));
  }

  private static String literal(String name, boolean anyCase) {
    StringBuilder pattern = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (anyCase && c < 0x80 && Character.isLetter(c)) {
        pattern
            .append('[')
            .append(Character.toLowerCase(c))
            .append(Character.toUpperCase(c))
            .append(']');
      } else if (c >= 0x80 || c == '_' || Character.isLetterOrDigit(c)) {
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
