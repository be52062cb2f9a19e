package io.cloudconnectors.bigtable.codec;

import com.google.common.collect.ImmutableSet;
import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.Encoding;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import lombok.Value;

/** Which fields' numbers and booleans are text in their cells. */
@Value
public class CellEncoding implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Whether the job gives {@code cell_encoding}. */
  boolean stated;

  boolean allText;
  ImmutableSet<Integer> textFields;

  /** The indexes are those of the fields in {@code text_columns}. */
  public static CellEncoding of(JobOptions options, Collection<Integer> textFields) {
    boolean allText = options.get(BigtableOptions.CELL_ENCODING) == Encoding.TEXT;
    if (allText) {
      options.requireAtMostOne(BigtableOptions.CELL_ENCODING, BigtableOptions.TEXT_COLUMNS);
    }
    return new CellEncoding(
        options.has(BigtableOptions.CELL_ENCODING), allText, ImmutableSet.copyOf(textFields));
  }

  public static CellEncoding from(JobOptions options, List<Field> fields) {
    ImmutableSet.Builder<Integer> named = ImmutableSet.builder();
    if (options.has(BigtableOptions.TEXT_COLUMNS)) {
      for (String name : options.get(BigtableOptions.TEXT_COLUMNS)) {
        int index = Field.indexOf(fields, name);
        if (index < 0) {
          throw options.invalid(
              "option text_columns names "
                  + Excerpt.quoted(name)
                  + ", but the fields are "
                  + Excerpt.of(Field.names(fields)));
        }
        named.add(index);
      }
    }
    return of(options, named.build());
  }

  public CellForm form(Column column) {
    return allText || textFields.contains(column.field())
        ? CellForm.textual(column.type())
        : CellForm.of(column.type());
  }

  /**
   * Whether a reader could tell what each cell of the column means, if older ones hold the other
   * type. Only text says so itself.
   */
  public boolean canMix(Column column, FieldType other) {
    boolean text = allText || textFields.contains(column.field());
    return other.kind() == column.type().kind()
        || (column.type().timeFormat() != null && other.kind().isTime())
        || text
        || (CellForm.of(other).width() < 0 && CellForm.of(column.type()).width() < 0);
  }

  /**
   * Whether the column holds numbers that are taken as big-endian only because that is the default.
   */
  public boolean isAssumedBinary(Column column) {
    return !stated && column.type().kind().isNumber() && form(column).width() > 0;
  }
}
