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
    return copy(column, length, scale, column.isNullable());
  }

  /**
   * The column as one that holds no null, and with this type of a database's own unless the job has
   * given it a length.
   */
  public static Column asKey(Column column, @Nullable String sourceType) {
    Column key = copy(column, null, null, false);
    Object typed =
        sourceType == null || isSet(Internals.call(key, "getColumnLength"))
            ? null
            : Internals.invoke(key, "reSourceType", sourceType);
    return typed == null ? key : (Column) typed;
  }

  private static Column copy(
      Column column, @Nullable Long length, @Nullable Integer scale, boolean nullable) {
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
                  nullable,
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
