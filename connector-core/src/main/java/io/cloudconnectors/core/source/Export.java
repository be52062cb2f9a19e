package io.cloudconnectors.core.source;

import io.cloudconnectors.core.engine.JobFile;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.JsonForm;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.core.value.Utf8;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.PrimaryKey;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** Makes a source's table fit for a sink that takes only flat values or plain names. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Export implements Serializable {
  private static final long serialVersionUID = 1L;

  /** PostgreSQL takes 63 bytes, and this leaves room for a number. */
  private static final int LONGEST_NAME = 58;

  /** The values of {@code column_names}. */
  public enum Names {
    STORED,
    PLAIN
  }

  private final boolean nestedAsJson;
  private final Names names;

  /** The Jdbc sink takes a colon in a name for the start of a parameter. */
  private final boolean refusesColons;

  public static Export from(JobOptions options) {
    return new Export(
        options.get(SourceOptions.NESTED_AS_JSON),
        options.get(SourceOptions.COLUMN_NAMES),
        !options.has(SourceOptions.COLUMN_NAMES) && JobFile.goesStraightTo("Jdbc"));
  }

  /** The table as the sinks get it. */
  public CatalogTable of(CatalogTable table) {

    List<String> stored = Arrays.asList(table.getSeaTunnelRowType().getFieldNames());
    List<String> exported =
        refusesColons && String.join("", stored).contains(":") ? plain(stored) : named(stored);
    if (!nestedAsJson && names == Names.STORED && exported.equals(stored)) {
      return table;
    }
    List<Column> columns = new ArrayList<>();
    for (Column column : table.getTableSchema().getColumns()) {
      String name = exported.get(columns.size());
      boolean nested = FieldType.of(column.getDataType()).kind().isNested();
      columns.add(
          nested
              ? Schemas.column(
                  name, nestedAsJson ? BasicType.STRING_TYPE : renamed(column.getDataType()))
              : column.rename(name));
    }
    List<String> key =
        TableHints.key(table).stream()
            .filter(stored::contains)
            .map(name -> exported.get(stored.indexOf(name)))
            .collect(Collectors.toList());
    PrimaryKey declared = table.getTableSchema().getPrimaryKey();
    return TableHints.withKey(
        Schemas.with(
            table, columns, declared == null ? null : PrimaryKey.of(declared.getPrimaryKey(), key)),
        key);
  }

  private SeaTunnelDataType<?> renamed(SeaTunnelDataType<?> type) {
    if (!(type instanceof SeaTunnelRowType)) {
      return type;
    }
    SeaTunnelRowType row = (SeaTunnelRowType) type;
    return new SeaTunnelRowType(
        named(Arrays.asList(row.getFieldNames())).toArray(new String[0]),
        Arrays.stream(row.getFieldTypes()).map(this::renamed).toArray(SeaTunnelDataType<?>[]::new));
  }

  private List<String> named(List<String> stored) {
    return names == Names.PLAIN ? plain(stored) : stored;
  }

  /**
   * A name that is plain already stays as it is. Any other that would equal another gets a number.
   */
  static List<String> plain(List<String> stored) {
    Set<String> taken =
        stored.stream()
            .filter(name -> plain(name).equals(name))
            .collect(Collectors.toCollection(HashSet::new));
    List<String> names = new ArrayList<>();
    for (String name : stored) {
      String stem = plain(name);
      String chosen = stem;
      for (int number = 2; !stem.equals(name) && !taken.add(chosen); number++) {
        chosen = stem + "_" + number;
      }
      names.add(chosen);
    }
    return names;
  }

  private static String plain(String name) {
    String word =
        name.toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9_\\u4e00-\\u9fa5]+", "_")
            .replaceFirst("^(?=\\d|$)", "_");
    while (Utf8.length(word) > LONGEST_NAME) {
      word = word.substring(0, Math.min(LONGEST_NAME, word.length() - 1));
    }
    return word;
  }

  /** Changes each row of the stored table in place into one of the exported table. */
  public Consumer<SeaTunnelRow> converter(CatalogTable table) {
    Map<Integer, JsonForm> forms = new HashMap<>();
    List<Field> fields =
        nestedAsJson ? FieldType.of(table.getSeaTunnelRowType()).fields() : Collections.emptyList();
    IntStream.range(0, fields.size())
        .filter(index -> fields.get(index).type().kind().isNested())
        .forEach(index -> forms.put(index, JsonForm.of(fields.get(index).type())));
    return forms.isEmpty()
        ? row -> {}
        : row ->
            forms.forEach((index, form) ->
                row.setField(
                    index, row.getField(index) == null ? null : form.format(row.getField(index))));
  }
}
