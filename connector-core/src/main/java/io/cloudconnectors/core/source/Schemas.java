package io.cloudconnectors.core.source;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.TableHints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.CatalogTableUtil;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.PhysicalColumn;
import org.apache.seatunnel.api.table.catalog.PrimaryKey;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.jspecify.annotations.Nullable;

/** Makes the table that a source produces from the job's {@code schema}. */
public final class Schemas {
  private static final List<Option<String>> OUTPUT_NAMES =
      Arrays.asList(
          Options.key("plugin_output").stringType().noDefaultValue(),
          Options.key("result_table_name").stringType().noDefaultValue());

  private Schemas() {}

  /** The table as the job declares it; see {@link #named} for what it is called. */
  public static CatalogTable declared(String plugin, JobOptions options, String serviceName) {
    Map<String, Object> schema = options.get(SourceOptions.SCHEMA);
    CatalogTable table;
    try {
      table =
          CatalogTableUtil.buildWithConfig(
              plugin,
              ReadonlyConfig.fromMap(new HashMap<>(Collections.singletonMap("schema", schema))));
    } catch (RuntimeException e) {
      throw options.invalid("the schema of " + serviceName + " cannot be read: " + e.getMessage());
    }
    List<String> names = Arrays.asList(table.getSeaTunnelRowType().getFieldNames());
    if (names.isEmpty() || new HashSet<>(names).size() < names.size()) {
      throw options.invalid(
          "the schema of " + serviceName + " must list fields or columns, each once");
    }
    return schema.containsKey("table")
        ? table
        : named(plugin, options, serviceName, table.getTableSchema());
  }

  /**
   * As with SeaTunnel's own sources, a lone table is called after the plugin's output if the job
   * names that. Otherwise it has its name in the service.
   */
  public static CatalogTable named(
      String plugin, JobOptions options, String serviceName, TableSchema schema) {
    String name =
        OUTPUT_NAMES.stream()
            .filter(output -> options.has(output) && !SourceOptions.mayReadSeveral(options))
            .map(options::get)
            .findFirst()
            .orElse(serviceName);
    return TableHints.table(plugin, name, schema);
  }

  /** A nullable column, by the one factory method that all versions have. */
  @SuppressWarnings("deprecation") // Its successors are newer than 2.3.4.
  public static Column column(String name, SeaTunnelDataType<?> type) {
    return PhysicalColumn.of(name, type, (Integer) null, true, null, null);
  }

  /** The same table with a declared primary key, as a changelog needs. */
  public static CatalogTable keyedBy(CatalogTable table, List<String> fields) {
    return with(
        table,
        table.getTableSchema().getColumns(),
        PrimaryKey.of("primary", new ArrayList<>(fields)));
  }

  /** The same table with other columns. */
  public static CatalogTable withColumns(CatalogTable table, List<Column> columns) {
    return with(table, columns, table.getTableSchema().getPrimaryKey());
  }

  static CatalogTable with(CatalogTable table, List<Column> columns, @Nullable PrimaryKey key) {
    return CatalogTable.of(
        table.getTableId(),
        TableSchema.builder()
            .columns(columns)
            .constraintKey(table.getTableSchema().getConstraintKeys())
            .primaryKey(key)
            .build(),
        table.getOptions(),
        table.getPartitionKeys(),
        table.getComment());
  }
}
