package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.TableHints;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** The fields of one table that have been null in every row so far, as a misspelled one is. */
final class NullFields {
  private final String table;
  private final String[] names;
  private final BitSet unseen = new BitSet();
  private long rows;

  NullFields(String table, CatalogTable produced) {
    this.table = table;
    names = produced.getSeaTunnelRowType().getFieldNames();
    List<String> usuallyNull = TableHints.fields(TableHints.notes(produced), FieldHint.OVERFLOW);
    for (int i = 0; i < names.length; i++) {
      unseen.set(i, !usuallyNull.contains(names[i]));
    }
  }

  void add(List<SeaTunnelRow> more) {
    rows += more.size();
    for (int i = unseen.nextSetBit(0); i >= 0; i = unseen.nextSetBit(i + 1)) {
      for (SeaTunnelRow row : more) {
        if (row.getField(i) != null) {
          unseen.clear(i);
          break;
        }
      }
    }
  }

  Optional<String> summary() {
    if (rows == 0 || unseen.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            "The fields %s were null in all %,d rows that this task read from %s; check their names",
            unseen.stream().mapToObj(i -> Excerpt.of(names[i])).collect(Collectors.toList()),
            rows,
            table));
  }
}
