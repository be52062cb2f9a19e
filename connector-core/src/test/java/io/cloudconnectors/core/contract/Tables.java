package io.cloudconnectors.core.contract;

import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.value.TableHints;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.CatalogTableUtil;
import org.apache.seatunnel.api.table.catalog.SeaTunnelDataTypeConvertorUtil;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigFactory;

/** Upstream tables and rows for tests. */
public final class Tables {
  /** The schema of a {@link LedgerRow}, keyed by its id. */
  public static final CatalogTable LEDGER =
      of("ledger", "fields { id = string, version = bigint, payload = string }", "id");

  private Tables() {}

  /** A table from the text of a job's {@code schema} block. */
  public static CatalogTable of(String name, String schema, String... primaryKey) {
    SeaTunnelRowType type =
        CatalogTableUtil.buildWithConfig(ReadonlyConfig.fromMap(Map.of("schema", hocon(schema))))
            .getSeaTunnelRowType();
    return of(name, type, primaryKey);
  }

  public static CatalogTable of(String name, SeaTunnelRowType type, String... primaryKey) {
    CatalogTable table =
        TableHints.table(
            "test",
            name,
            CatalogTableUtil.getCatalogTable("test", "db", null, "t", type).getTableSchema());
    return primaryKey.length == 0 ? table : Schemas.keyedBy(table, List.of(primaryKey));
  }

  /** A type as a job spells it. */
  public static SeaTunnelDataType<?> type(String spelling) {
    return SeaTunnelDataTypeConvertorUtil.deserializeSeaTunnelDataType("field", spelling);
  }

  /** A block of a job, as the engine hands it to a plugin. */
  public static Map<String, Object> hocon(String block) {
    return ReadonlyConfig.fromConfig(ConfigFactory.parseString(block)).getSourceMap();
  }

  /** The options with those of a block added. */
  public static Map<String, Object> with(Map<String, Object> options, String block) {
    Map<String, Object> all = new LinkedHashMap<>(options);
    all.putAll(hocon(block));
    return all;
  }

  public static SeaTunnelRow row(Object... fields) {
    return new SeaTunnelRow(fields);
  }

  public static SeaTunnelRow row(RowKind kind, Object... fields) {
    SeaTunnelRow row = row(fields);
    row.setRowKind(kind);
    return row;
  }

  public static SeaTunnelRow row(RowKind kind, LedgerRow row) {
    return row(kind, row.id(), row.version(), row.payload());
  }

  public static LedgerRow ledgerRow(SeaTunnelRow row) {
    return new LedgerRow(
        (String) row.getField(0), (Long) row.getField(1), (String) row.getField(2));
  }

  /** So many rows with distinct keys. */
  public static List<LedgerRow> ledgerRows(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new LedgerRow("key-" + i, i, "payload é " + i))
        .toList();
  }

  /** A copy made as engines make theirs, when they ship a plugin to the workers. */
  @SuppressWarnings("unchecked")
  public static <T extends Serializable> T shipped(T plugin) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(plugin);
      out.flush();
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
