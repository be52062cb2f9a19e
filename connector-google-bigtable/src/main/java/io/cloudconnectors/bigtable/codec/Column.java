package io.cloudconnectors.bigtable.codec;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.Utf8;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.Value;

/** A column of the table, and the field of a row that it holds. */
@Value
public class Column implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern FAMILY = Pattern.compile("[\\w.-]{1,64}");
  private static final int MAX_QUALIFIER_BYTES = 16 << 10;
  private static final int EVERY_KEY = -2;

  /** The {@link #member} of a column that holds a whole field. */
  public static final int WHOLE = -1;

  String family;
  String qualifier;

  /** The field's name, or the path to its member, for messages. */
  String origin;

  FieldType type;

  /** The field's index in the row. */
  int field;

  /** The index within the field, if that is a ROW which stands for the family. */
  int member;

  public static Column of(String family, String qualifier, Field field, int index) {
    return new Column(family, qualifier, field.name(), field.type(), index, WHOLE).checked();
  }

  /** One column for each member of a ROW field, in the family of the field's name. */
  public static List<Column> ofMembers(Field row, int index) {
    List<Column> columns = new ArrayList<>();
    for (Field member : row.type().fields()) {
      columns.add(
          new Column(
                  row.name(),
                  member.name(),
                  row.name() + "." + member.name(),
                  member.type(),
                  index,
                  columns.size())
              .checked());
    }
    return columns;
  }

  /** All columns of a family, as the entries of a MAP field. The type is that of its values. */
  public static Column ofMap(String family, Field map, int index) {
    Column column = new Column(family, "", map.name(), map.type().element(), index, EVERY_KEY);
    if (map.type().key().kind().isNested()) {
      throw column.invalid("the keys of " + map.type() + " cannot be qualifiers");
    }
    return column.checked();
  }

  public boolean isMap() {
    return member == EVERY_KEY;
  }

  public static Set<String> families(List<Column> columns) {
    return columns.stream().map(Column::family).collect(Collectors.toCollection(TreeSet::new));
  }

  public static void checkFamily(String name) {
    if (!FAMILY.matcher(name).matches()) {
      throw new BadValueException(
          Excerpt.quoted(name)
              + " is no name for a column family, which is up to 64 letters, digits, _, - and .");
    }
  }

  public static void checkQualifier(int bytes) {
    if (bytes > MAX_QUALIFIER_BYTES) {
      throw new BadValueException("a qualifier takes at most 16 KiB");
    }
  }

  private Column checked() {
    try {
      checkFamily(family);
      checkQualifier(Utf8.length(qualifier));
    } catch (BadValueException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
    return this;
  }

  private ConnectorException invalid(String reason) {
    return ConnectorException.invalidJob(
        "Field " + Excerpt.of(origin) + " cannot be a Bigtable column: " + reason);
  }
}
