package io.cloudconnectors.bigtable.codec;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.protobuf.InvalidProtocolBufferException;
import io.cloudconnectors.core.value.TableHints;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.apache.seatunnel.api.table.catalog.CatalogTable;

/** What a source tells a sink of its table's families and columns. */
public final class FamilyNotes {
  private static final String NOTE = "bigtable.family.";

  private static final String SAMPLED = "bigtable.sampled";

  private FamilyNotes() {}

  public static CatalogTable noteOn(CatalogTable table, Map<String, ColumnFamily> families) {
    CatalogTable noted = table;
    for (Map.Entry<String, ColumnFamily> family : families.entrySet()) {
      noted =
          TableHints.withNote(
              noted,
              NOTE + family.getKey(),
              Base64.getEncoder().encodeToString(family.getValue().toByteArray()));
    }
    return noted;
  }

  /** The table of a source whose columns are those of a sample. */
  public static CatalogTable asSampled(CatalogTable table) {
    return TableHints.withNote(table, SAMPLED, "true");
  }

  public static boolean isSampled(Map<String, String> notes) {
    return notes.containsKey(SAMPLED);
  }

  /** The families that {@link #noteOn} has noted, by their names. */
  public static Map<String, ColumnFamily> notedIn(Map<String, String> notes) {
    Map<String, ColumnFamily> families = new TreeMap<>();
    try {
      for (Map.Entry<String, String> note : notes.entrySet()) {
        if (note.getKey().startsWith(NOTE)) {
          families.put(
              note.getKey().substring(NOTE.length()),
              ColumnFamily.parseFrom(Base64.getDecoder().decode(note.getValue())));
        }
      }
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
    return families;
  }
}
