package io.cloudconnectors.core.source;

import io.cloudconnectors.core.engine.ColumnSizes;
import io.cloudconnectors.core.value.FieldType;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.PrimaryKey;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;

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

  private static final String MYSQL = "MySQL";

  /** An index takes 3,072 bytes, of which parts that are numbers need some. */
  private static final int MYSQL_KEY_BYTES = 3000;

  /** The longest STRING or BYTES. */
  long length;

  int timestampScale;

  /** The table with these limits on each column for which the job has declared none. */
  public CatalogTable appliedTo(CatalogTable table) {
    PrimaryKey declared = table.getTableSchema().getPrimaryKey();
    List<String> key = declared == null ? Collections.emptyList() : declared.getColumnNames();
    List<Column> columns =
        table.getTableSchema().getColumns().stream()
            .map(column ->
                key.contains(column.getName()) ? asKey(column, key.size()) : sized(column))
            .collect(Collectors.toList());
    CatalogTable sized = Schemas.withColumns(table, columns);
    if (key.isEmpty() || columns.stream().allMatch(column -> column.getSourceType() == null)) {
      return sized;
    }
    TableIdentifier id = table.getTableId();
    return CatalogTable.of(
        new TableIdentifier(MYSQL, id.getDatabaseName(), id.getSchemaName(), id.getTableName()),
        sized.getTableSchema(),
        sized.getOptions(),
        sized.getPartitionKeys(),
        sized.getComment(),
        MYSQL);
  }

  /**
   * MySQL cannot index text without a length, and with one it takes "a" and "A" for one key. The
   * Jdbc sink takes a column's type literally if the table's catalog is called MySQL, so such a key
   * is a VARBINARY there. Other databases go by the missing length.
   */
  private Column asKey(Column column, int parts) {
    FieldType.Kind kind = FieldType.of(column.getDataType()).kind();
    boolean unbounded = kind == FieldType.Kind.STRING || kind == FieldType.Kind.BYTES;
    return ColumnSizes.asKey(
        unbounded ? column : sized(column),
        unbounded ? "VARBINARY(" + MYSQL_KEY_BYTES / parts + ")" : null);
  }

  private Column sized(Column column) {
    switch (FieldType.of(column.getDataType()).kind()) {
      case STRING:
      case BYTES:
        return ColumnSizes.withDefaults(column, length, null);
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
