package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.engine.Engine;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TableHints;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.TablePath;
import org.jspecify.annotations.Nullable;

/** The table whose rows a sink receives. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class Upstream implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]*)}");

  TablePath path;

  /** The name in the service that it comes from, which may be one that a path cannot hold. */
  String name;

  RowSchema schema;

  /**
   * Whether the schema is the one that the job was planned with, for which its options were
   * written.
   */
  boolean asPlanned;

  /** It is empty if it has none. */
  List<String> primaryKey;

  /** See {@link TableHints#notes}. */
  Map<String, String> notes;

  /** Whether it comes from one of our sources. */
  boolean ours;

  public static Upstream of(CatalogTable table) {

    return new Upstream(
        table.getTableId().toTablePath(),
        TableHints.name(table),
        RowSchema.of(FieldType.of(table.getSeaTunnelRowType()).fields()),
        true,
        TableHints.key(table),
        TableHints.notes(table),
        TableHints.isOurs(table));
  }

  public Upstream with(RowSchema other) {
    return new Upstream(path, name, other, false, primaryKey, notes, ours);
  }

  public List<Field> fields() {
    return schema.fields();
  }

  public FieldType rowType() {
    return FieldType.rowOf(fields());
  }

  /**
   * The index of the field that an option calls so, perhaps by a former name; -1 if there is none.
   */
  public int find(String field) {
    int index = Field.indexOf(fields(), field);
    return index >= 0
        ? index
        : schema.renamed().entrySet().stream()
            .filter(names -> names.getKey().equalsIgnoreCase(field))
            .map(names -> Field.indexOf(fields(), names.getValue()))
            .findFirst()
            .orElse(-1);
  }

  /**
   * The indexes of the fields that an option lists for a way of storing them. A schema change may
   * have dropped any.
   */
  public List<Integer> remainingIndexesOf(JobOptions options, Option<List<String>> option) {
    List<String> names = options.has(option) ? options.get(option) : Collections.emptyList();
    return indexesOf(
        names.stream().filter(each -> asPlanned || find(each) >= 0).collect(Collectors.toList()),
        options,
        option);
  }

  /** Whether the source gave this hint about the field. */
  public boolean hints(FieldHint hint, Field field) {
    return TableHints.fields(notes, hint).contains(field.name());
  }

  /**
   * Fails if the engine pads the values of a field that goes into a key as text, so that they are
   * not spelled as they were stored.
   */
  public void requireUnpadded(JobOptions options, Field field) {
    if (Engine.current() != Engine.ZETA
        && field.type().kind() == FieldType.Kind.DECIMAL
        && hints(FieldHint.ANY_SCALE, field)) {
      throw options.invalid(
          "this engine would pad the key field "
              + Excerpt.of(field.name())
              + " to 18 decimal places; give the source a schema with the field's own scale");
    }
  }

  /** The option's text with this table's names in place of {@code ${table}} and its kin. */
  @SuppressWarnings("JdkObsolete") // Java 8's Matcher takes no StringBuilder.
  public String fillIn(JobOptions options, Option<String> target) {
    Matcher placeholder = PLACEHOLDER.matcher(options.get(target));
    StringBuffer filled = new StringBuffer();
    while (placeholder.find()) {
      String part = part(placeholder.group(1).trim().toLowerCase(Locale.ROOT));
      if (part == null) {
        throw options.invalid(
            "option "
                + target.key()
                + " has the unknown placeholder "
                + Excerpt.of(placeholder.group())
                + "; use ${table}, ${table_name}, ${schema_name} or ${database_name}");
      }
      placeholder.appendReplacement(filled, Matcher.quoteReplacement(part));
    }
    return placeholder.appendTail(filled).toString();
  }

  private @Nullable String part(String placeholder) {
    switch (placeholder) {
      case "table":
      case "table_name":
        return name;
      case "schema_name":
        return Objects.toString(path.getSchemaName(), "");
      case "database_name":
        return Objects.toString(path.getDatabaseName(), "");
      default:
        return null;
    }
  }

  /** The index of the one field that an option names. */
  public int indexOf(JobOptions options, Option<String> option) {
    return indexesOf(Collections.singletonList(options.get(option)), options, option).get(0);
  }

  /** The indexes of the fields that an option names; none if the job leaves it out. */
  public List<Integer> indexesOf(JobOptions options, Option<List<String>> option) {
    return options.has(option)
        ? indexesOf(options.get(option), options, option)
        : new ArrayList<>();
  }

  /** The indexes of the fields of these names, which are an option's value or stand in for it. */
  public List<Integer> indexesOf(List<String> names, JobOptions options, Option<?> option) {
    List<Integer> indexes = new ArrayList<>();
    for (String each : names) {
      int index = find(each);
      if (index < 0) {
        throw options.invalid(
            "option "
                + option.key()
                + " names "
                + Excerpt.quoted(each)
                + ", but the fields of "
                + name
                + " are "
                + Excerpt.of(Field.names(fields())));
      }
      if (indexes.contains(index)) {
        throw options.invalid(
            "option " + option.key() + " names " + Excerpt.quoted(each) + " twice");
      }
      indexes.add(index);
    }
    return indexes;
  }
}
