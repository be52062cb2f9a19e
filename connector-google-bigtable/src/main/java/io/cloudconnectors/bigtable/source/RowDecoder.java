package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.codec.CellForm;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.KeyDecoder;
import io.cloudconnectors.bigtable.codec.Names;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.BadValueException;
import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.value.Field;
import java.util.List;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Builds rows from the cells that a {@link ChunkReader} finds. One cursor uses it. */
final class RowDecoder {
  private final String action;
  private final List<Field> schema;
  private final KeyDecoder keys;
  private final Names families;
  private final Names[] qualifiers;

  /** By the indexes of family and qualifier. */
  private final Slot[][] slots;

  private RowKey key = RowKey.EMPTY;
  private @Nullable Object[] fields = new Object[0];

  /** Counts the rows begun. */
  private long row;

  private int family = Names.UNKNOWN;
  private @Nullable Slot slot;

  /** Where one column's cell goes. */
  @RequiredArgsConstructor
  private static final class Slot {
    final Column column;
    final CellForm form;

    /** Another field that reads the same column. */
    final @Nullable Slot next;

    long filledInRow;
  }

  RowDecoder(String table, RowLayout layout) {
    action = "read " + table;
    schema = layout.fields();
    keys = new KeyDecoder(layout.key(), layout.delimiter());
    families = new Names(Column.families(layout.columns()));
    qualifiers = new Names[families.size()];
    slots = new Slot[families.size()][];
    layout.columns().stream()
        .collect(Collectors.groupingBy(Column::family))
        .forEach((name, columns) -> plan(families.indexOf(name), columns));
  }

  private void plan(int index, List<Column> columns) {
    qualifiers[index] =
        new Names(columns.stream().map(Column::qualifier).collect(Collectors.toList()));
    slots[index] = new Slot[qualifiers[index].size()];
    for (Column column : columns) {
      int at = qualifiers[index].indexOf(column.qualifier());
      slots[index][at] = new Slot(column, CellForm.of(column.type()), slots[index][at]);
    }
  }

  void begin(RowKey next) {
    key = next;
    fields = new Object[schema.size()];
    row++;
    slot = null;
  }

  void family(byte[] bytes, int from, int length) {
    family = families.indexOf(bytes, from, length);
  }

  void qualifier(byte[] bytes, int from, int length) {
    int index =
        family == Names.UNKNOWN ? Names.UNKNOWN : qualifiers[family].indexOf(bytes, from, length);
    slot = index == Names.UNKNOWN ? null : slots[family][index];
  }

  /** A column's first cell is its newest. */
  void cell(byte[] bytes, int from, int length) {
    for (Slot each = slot; each != null && each.filledInRow != row; each = each.next) {
      each.filledInRow = row;
      try {
        store(each.column, each.form.decode(bytes, from, length));
      } catch (BadValueException e) {
        throw ConnectorException.badRow(action, key, e.in(each.column.origin()));
      }
    }
  }

  /** A ROW that stands for a family stays null unless the family has a wanted cell. */
  private void store(Column column, @Nullable Object value) {
    if (column.member() == Column.WHOLE) {
      fields[column.field()] = value;
      return;
    }
    SeaTunnelRow members = (SeaTunnelRow) fields[column.field()];
    if (members == null) {
      members = new SeaTunnelRow(schema.get(column.field()).type().fields().size());
      fields[column.field()] = members;
    }
    members.setField(column.member(), value);
  }

  SeaTunnelRow finish() {
    try {
      keys.decode(key.bytes(), fields);
    } catch (BadValueException e) {
      throw ConnectorException.badRow(action, key, e);
    }
    return new SeaTunnelRow(fields);
  }
}
