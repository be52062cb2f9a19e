package io.cloudconnectors.core.source;

import io.cloudconnectors.core.engine.ColumnSizes;
import io.cloudconnectors.core.value.FieldType;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.PrimaryKey;

/**
 * The most that a service's values can need. Sinks that create tables size their columns by it:
 * without a scale, MySQL rounds a time to whole seconds, and without a length it takes 32 KB of
 * bytes.
 */
@Value
public class ValueLimits {
  /** The digits of a fraction of a second in a time that is stored as text. */
  public static final int NANOSECONDS = 9;

  public static final int MICROSECONDS = 6;

  /** The longest STRING or BYTES. */
  long length;

  int timestampScale;

  /** The table with these limits on each column for which the job has declared none. */
  public CatalogTable appliedTo(CatalogTable table) {
    PrimaryKey key = table.getTableSchema().getPrimaryKey();
    return Schemas.withColumns(
        table,
        table.getTableSchema().getColumns().stream()
            .map(column ->
                sized(column, key != null && key.getColumnNames().contains(column.getName())))
            .collect(Collectors.toList()));
  }

  /** A key gets no length: a long one cannot be indexed, and a short one may ignore letter case. */
  private Column sized(Column column, boolean isKey) {
    switch (FieldType.of(column.getDataType()).kind()) {
      case STRING:
      case BYTES:
        return isKey ? column : ColumnSizes.withDefaults(column, length, null);
      case TIME:
        return ColumnSizes.withDefaults(column, null, NANOSECONDS);
      case TIMESTAMP:
      case TIMESTAMP_TZ:
        return ColumnSizes.withDefaults(column, null, timestampScale);
      default:
        return column;
    }
  }
}
