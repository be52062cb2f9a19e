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

  /** A ROW. */
  FieldType rowType;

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
        FieldType.of(table.getSeaTunnelRowType()),
        TableHints.key(table),
        TableHints.notes(table),
        TableHints.isOurs(table));
  }

  public List<Field> fields() {
    return rowType.fields();
  }

  /** Whether the source gave this hint about the field. */
  public boolean hints(FieldHint hint, Field field) {
    return TableHints.fields(notes, hint).contains(field.name());
  }

  /**
   * Whether the engine pads the field's values, so that they are not spelled as they were stored.
   */
  public boolean isPadded(Field field) {
    return Engine.current() != Engine.ZETA
        && field.type().kind() == FieldType.Kind.DECIMAL
        && hints(FieldHint.ANY_SCALE, field);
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
      int index = Field.indexOf(fields(), each);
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
