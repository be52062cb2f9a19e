package io.cloudconnectors.core.engine;

import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.PhysicalColumn;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.jspecify.annotations.Nullable;

/** A column's length and scale, for which SeaTunnel 2.3.4 has other methods or none. */
public final class ColumnSizes {
  private ColumnSizes() {}

  /**
   * The column with these in place of what it leaves unset; as it is on a version without scales.
   */
  public static Column withDefaults(Column column, @Nullable Long length, @Nullable Integer scale) {
    Object ownLength = Internals.call(column, "getColumnLength");
    Object ownScale = Internals.call(column, "getScale");
    try {
      return (Column)
          PhysicalColumn.class
              .getMethod(
                  "of",
                  String.class,
                  SeaTunnelDataType.class,
                  Long.class,
                  Integer.class,
                  boolean.class,
                  Object.class,
                  String.class)
              .invoke(
                  null,
                  column.getName(),
                  column.getDataType(),
                  isSet(ownLength) ? ownLength : length,
                  isSet(ownScale) ? ownScale : scale,
                  column.isNullable(),
                  column.getDefaultValue(),
                  column.getComment());
    } catch (ReflectiveOperationException e) {
      return column;
    }
  }

  /** SeaTunnel's parser gives 0 for what a schema leaves out. */
  private static boolean isSet(@Nullable Object size) {
    return size != null && ((Number) size).longValue() > 0;
  }
}
