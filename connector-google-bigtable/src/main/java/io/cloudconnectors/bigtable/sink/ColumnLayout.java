package io.cloudconnectors.bigtable.sink;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.ColumnWriter;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/** Decides which column each field is written to. */
@Slf4j
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class ColumnLayout implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String ALL_COLUMNS = "all_columns";
  private static final String DEFAULT_FAMILY = "cf";

  private final Upstream upstream;

  /** These are upstream's fields, with the formats of their times. */
  private final ImmutableList<Field> stored;

  /** The indexes of the key's and the version's fields. */
  private final ImmutableSet<Integer> notCells;

  /**
   * The entries of {@code column_family}, by their fields' indexes. Those of retired fields follow
   * those of the rows'.
   */
  private final ImmutableMap<Integer, String> entries;

  private final @Nullable String allColumns;

  /** The indexes of the fields in {@code map_columns}. */
  private final ImmutableSet<Integer> maps;

  static ColumnLayout from(
      JobOptions options, Upstream upstream, List<Field> stored, Set<Integer> notCells) {
    Map<Integer, String> entries = new HashMap<>();
    String allColumns = null;
    Map<String, String> given =
        options.has(BigtableSinkFactory.COLUMN_FAMILY)
            ? options.get(BigtableSinkFactory.COLUMN_FAMILY)
            : ImmutableMap.of();
    for (Map.Entry<String, String> entry : given.entrySet()) {

      String name = unquoted(entry.getKey());
      int index = upstream.find(name);
      if (name.equalsIgnoreCase(ALL_COLUMNS)) {
        allColumns = entry.getValue();
      } else if (index < 0 && upstream.asPlanned()) {
        // No error, because one sink may serve tables with different fields.
        log.warn(
            "column_family names {}, which is no field of {}",
            Excerpt.quoted(name),
            upstream.name());
      } else if (index >= 0 && entries.put(index, entry.getValue()) != null) {
        throw options.invalid("option column_family names " + Excerpt.quoted(name) + " twice");
      }
    }
    List<Field> retired = upstream.schema().retired();
    for (int i = 0; i < retired.size(); i++) {
      // A name that came by a rename has the entry of the name that the field had first.
      int successor = upstream.find(retired.get(i).name());
      String family =
          successor >= 0 ? entries.get(successor) : entryOf(given, retired.get(i).name());
      if (family != null) {
        entries.put(upstream.fields().size() + i, family);
      }
    }
    return new ColumnLayout(
        upstream,
        ImmutableList.copyOf(stored),
        ImmutableSet.copyOf(notCells),
        ImmutableMap.copyOf(entries),
        allColumns,
        maps(options, upstream));
  }

  /** A name that holds a colon gets past the engines' parser only inside quotes of its own. */
  private static String unquoted(String key) {
    return key.trim().replaceFirst("^\"(.*)\"$", "$1");
  }

  private static @Nullable String entryOf(Map<String, String> given, String field) {
    return given.entrySet().stream()
        .filter(entry -> unquoted(entry.getKey()).equalsIgnoreCase(field))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  private static ImmutableSet<Integer> maps(JobOptions options, Upstream upstream) {
    List<Integer> indexes = upstream.remainingIndexesOf(options, BigtableSinkFactory.MAP_COLUMNS);
    for (int index : indexes) {
      Field field = upstream.fields().get(index);
      if (field.type().kind() != FieldType.Kind.MAP) {
        throw options.invalid(
            "option map_columns takes MAP fields, but "
                + Excerpt.of(field.name())
                + " is "
                + field.type());
      }
    }
    return ImmutableSet.copyOf(indexes);
  }

  FieldType typeOf(int field) {
    return upstream.fields().get(field).type();
  }

  /** The columns that the job writes in this table. */
  List<Column> columns(TableDefinition table) {
    List<Column> columns = new ArrayList<>();
    Set<String> families = namedFamilies();
    families.addAll(table.families());
    for (int index = 0; index < upstream.fields().size(); index++) {
      Field field = stored.get(index);
      if (notCells.contains(index)) {
        continue;
      }
      if (maps.contains(index)) {
        columns.add(Column.ofMap(entries.getOrDefault(index, field.name()), field, index));
      } else if (standsForFamily(field, index, families, table)) {
        columns.addAll(Column.ofMembers(field, index));
      } else {
        columns.add(column(field, index));
      }
    }
    requireDistinct(columns);
    return columns;
  }

  private Column column(Field field, int index) {
    String family = family(field, index);
    boolean prefixed = field.name().startsWith(family + ":");
    return Column.of(
        family, field.name().substring(prefixed ? family.length() + 1 : 0), field, index);
  }

  /**
   * The columns that the job wrote under earlier schemas and writes no more: those of dropped and
   * renamed fields, and each family's marker. A row's next update or its delete clears them.
   */
  List<ColumnWriter> retired(List<Column> written, TableDefinition table) {
    List<Field> fields = upstream.schema().retired();
    List<Column> former =
        IntStream.range(0, fields.size())
            .mapToObj(i -> column(fields.get(i), upstream.fields().size() + i))
            .collect(Collectors.toList());
    Set<List<String>> names = new LinkedHashSet<>();
    former.forEach(column -> names.add(Arrays.asList(column.family(), column.qualifier())));
    if (upstream.schema().version() > 0) {
      Stream.concat(written.stream(), former.stream())
          .forEach(column -> names.add(Arrays.asList(column.family(), "")));
    }
    names.remove(Arrays.asList(markerFamily(written), ""));
    written.forEach(column ->
        names.removeIf(name ->
            name.get(0).equals(column.family())
                && (column.isMap() || name.get(1).equals(column.qualifier()))));
    return names.stream()
        .filter(name -> table.lacking(name.subList(0, 1)).isEmpty())
        .map(name -> new ColumnWriter(name.get(0), name.get(1)))
        .collect(Collectors.toList());
  }

  /** The family whose empty qualifier keeps a row without values in existence. */
  String markerFamily(List<Column> columns) {
    if (columns.isEmpty()) {
      return allColumns == null ? DEFAULT_FAMILY : allColumns;
    }
    return columns.get(0).family();
  }

  /** The families that the job needs in this table. */
  Set<String> families(TableDefinition table) {
    List<Column> columns = columns(table);
    Set<String> families = Column.families(columns);
    families.add(markerFamily(columns));
    return families;
  }

  private String family(Field field, int index) {
    String named = entries.getOrDefault(index, allColumns);
    if (named != null) {
      return named;
    }
    int colon = field.name().indexOf(':');
    return colon < 0 ? DEFAULT_FAMILY : field.name().substring(0, colon);
  }

  /** These count as the table's before they are created, so that a first run is like later ones. */
  private Set<String> namedFamilies() {
    return IntStream.range(0, upstream.fields().size())
        .filter(index -> !notCells.contains(index) && !maps.contains(index))
        .mapToObj(index -> family(upstream.fields().get(index), index))
        .collect(Collectors.toCollection(HashSet::new));
  }

  private boolean standsForFamily(
      Field field, int index, Set<String> families, TableDefinition table) {
    String name = field.name();
    if (field.type().kind() != FieldType.Kind.ROW || name.contains(":")) {
      return false;
    }
    if (entries.containsKey(index)) {
      return name.equals(entries.get(index));
    }
    if (!table.isKnown() && !families.contains(name)) {
      throw ConnectorException.invalidJob(
          "Cannot tell whether the ROW field "
              + Excerpt.of(name)
              + " is named after a column family, because the account lacks bigtable.tables.get; give the field an entry in column_family");
    }
    return families.contains(name);
  }

  private static void requireDistinct(List<Column> columns) {
    Map<String, Column> seen = new HashMap<>();
    // A map may have any key, so it takes every column of its family.
    Set<String> ofMaps =
        columns.stream().filter(Column::isMap).map(Column::family).collect(Collectors.toSet());
    for (Column column : columns) {
      String name =
          column.family() + ":" + (ofMaps.contains(column.family()) ? "*" : column.qualifier());
      Column other = seen.put(name, column);
      if (other != null) {
        throw ConnectorException.invalidJob(
            "The fields "
                + Excerpt.of(other.origin())
                + " and "
                + Excerpt.of(column.origin())
                + " would both be written to the Bigtable column "
                + Excerpt.of(name)
                + "; rename one, or give it another family in column_family");
      }
    }
  }
}
