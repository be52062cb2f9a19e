package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.util.List;
import java.util.Objects;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** One step of an ALTER TABLE: a column is added, dropped, renamed, given another type or moved. */
@Value
public class ColumnChange {
  /** The column's name before the change. If there is no such column, it is added. */
  String name;

  /** It is null if the column is dropped. */
  @Nullable String newName;

  /** It is null if the column keeps its type. */
  @Nullable FieldType type;

  boolean first;

  /** The column that this one is to follow, if it is neither first nor stays where it is. */
  @Nullable String after;

  public static ColumnChange drop(String name) {
    return new ColumnChange(name, null, null, false, null);
  }

  /** The positions are those that SeaTunnel's own sources give their rows. */
  void applyTo(List<Field> fields) {
    int index = Field.names(fields).indexOf(name);
    Field old = index < 0 ? null : fields.remove(index);
    if (newName == null) {
      return;
    }
    if (old == null && type == null) {
      throw new BadValueException(
          "it names the column " + Excerpt.of(name) + ", which the rows do not have");
    }
    int place =
        first
            ? 0
            : after != null
                ? Field.names(fields).indexOf(after) + 1
                : index < 0 ? fields.size() : index;
    fields.add(place, new Field(newName, type != null ? type : Objects.requireNonNull(old).type()));
  }
}
