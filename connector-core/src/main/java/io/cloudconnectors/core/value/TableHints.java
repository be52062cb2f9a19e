package io.cloudconnectors.core.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.PrimaryKey;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.catalog.TablePath;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * What our sources tell our sinks about a table, in options that other plugins pass on unread.
 *
 * <ul>
 *   <li>Its true name. Engines split names at their dots, and fail on more than three parts.
 *   <li>Its key. A declared primary key changes the SQL that other sinks generate, which would
 *       break jobs written for SeaTunnel's own sources.
 *   <li>What its fields' types do not say: see {@link FieldHint}.
 *   <li>Whatever a connector's source notes for its own sink.
 *   <li>That it is ours, and so no checkpoint falls between the halves of an update.
 * </ul>
 */
public final class TableHints {
  private static final String NAME = "cloudconnectors.name.";
  private static final String KEY = "cloudconnectors.key";
  private static final String NOTE = "cloudconnectors.note.";
  private static final String OURS = "cloudconnectors.source";
  private static final String ORIGIN = "origin";
  private static final String SEPARATOR = "\n";
  private static final Pattern SAFE = Pattern.compile("[^.]+(\\.[^.]+){0,2}");

  private TableHints() {}

  public static CatalogTable table(String plugin, String name, TableSchema schema) {
    String safe = SAFE.matcher(name).matches() ? name : name.replace('.', '_');
    CatalogTable table =
        CatalogTable.of(
            TableIdentifier.of(plugin, null, safe), schema, new HashMap<>(), new ArrayList<>(), "");
    return safe.equals(name) ? table : with(table, NAME + safe, name);
  }

  /**
   * The same for a table that had this {@link #id} in another job; an empty one stands for none.
   */
  public static CatalogTable table(String plugin, String id, String name, TableSchema schema) {
    if (id.equals(name) || !SAFE.matcher(id).matches()) {
      return table(plugin, name, schema);
    }
    TablePath path = TablePath.of(id);
    TableIdentifier identifier =
        TableIdentifier.of(
            plugin, path.getDatabaseName(), path.getSchemaName(), path.getTableName());
    return with(
        CatalogTable.of(identifier, schema, new HashMap<>(), new ArrayList<>(), ""),
        NAME + path.getTableName(),
        name);
  }

  public static CatalogTable withKey(CatalogTable table, List<String> fields) {
    return fields.isEmpty() ? table : with(table, KEY, String.join(SEPARATOR, fields));
  }

  public static CatalogTable withFields(CatalogTable table, FieldHint hint, List<String> fields) {
    return fields.isEmpty() ? table : withNote(table, hint.name(), String.join(SEPARATOR, fields));
  }

  public static CatalogTable withNote(CatalogTable table, String name, String text) {
    return with(table, NOTE + name, text);
  }

  /** The origin is the name that messages give the table in its service. */
  public static CatalogTable asOurs(CatalogTable table, String origin) {
    return withNote(with(table, OURS, "true"), ORIGIN, origin);
  }

  /** Returns null unless the notes are those of one of our sources. */
  public static @Nullable String origin(Map<String, String> notes) {
    return notes.get(ORIGIN);
  }

  /** Whether the rows come from one of our sources, perhaps through transforms. */
  public static boolean isOurs(CatalogTable table) {
    return options(table).containsKey(OURS);
  }

  /** The table's notes by their names, those of {@link FieldHint}s among them. */
  public static Map<String, String> notes(CatalogTable table) {
    Map<String, String> notes = new HashMap<>();
    options(table)
        .forEach((name, text) -> {
          if (name.startsWith(NOTE)) {
            notes.put(name.substring(NOTE.length()), text);
          }
        });
    return notes;
  }

  /** The names of the fields of which the notes give this hint. */
  public static List<String> fields(Map<String, String> notes, FieldHint hint) {
    String fields = notes.get(hint.name());
    return fields == null ? Collections.emptyList() : Arrays.asList(fields.split(SEPARATOR, -1));
  }

  /** The true name, unless a transform has renamed the table. */
  public static String name(CatalogTable table) {
    String name = table.getTableId().getTableName();
    return options(table).getOrDefault(NAME + name, name);
  }

  /** The primary key; else the hinted one, if the rows still have its fields; else nothing. */
  public static List<String> key(CatalogTable table) {
    PrimaryKey declared = table.getTableSchema().getPrimaryKey();
    if (declared != null) {
      return new ArrayList<>(declared.getColumnNames());
    }
    List<String> hinted = Arrays.asList(options(table).getOrDefault(KEY, "").split(SEPARATOR, -1));
    return Arrays.asList(table.getSeaTunnelRowType().getFieldNames()).containsAll(hinted)
        ? hinted
        : new ArrayList<>();
  }

  /** What rows carry to say which table they are of. */
  public static String id(CatalogTable table) {
    return table.getTableId().toTablePath().toString();
  }

  private static Map<String, String> options(CatalogTable table) {
    return table.getOptions() == null ? Collections.emptyMap() : table.getOptions();
  }

  private static CatalogTable with(CatalogTable table, String option, String value) {
    Map<String, String> options = new HashMap<>(options(table));
    options.put(option, value);
    return CatalogTable.of(
        table.getTableId(),
        table.getTableSchema(),
        options,
        table.getPartitionKeys(),
        table.getComment());
  }
}
