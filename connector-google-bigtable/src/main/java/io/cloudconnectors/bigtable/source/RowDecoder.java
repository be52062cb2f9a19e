package io.cloudconnectors.bigtable.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.cloudconnectors.bigtable.codec.CellFields;
import io.cloudconnectors.bigtable.codec.CellForm;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.bigtable.codec.KeyDecoder;
import io.cloudconnectors.bigtable.codec.Names;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.LetterCase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Makes one row of each Bigtable row. Cells are only noted until their row is whole: it may yet be
 * reset, and a dead letter needs them all as they came.
 */
final class RowDecoder implements Decoder {
  private static final byte[] NOTHING = new byte[0];
  private static final Slot[] UNWANTED = new Slot[0];

  private final String action;
  private final RowLayout layout;
  private final List<Field> schema;
  private final KeyDecoder keys;
  private final Names families;
  private final Family[] plans;

  /** The first {@link #count} are the open row's; the objects are used again. */
  private final List<Cell> cells = new ArrayList<>();

  private int count;
  private RowKey key = RowKey.EMPTY;
  private @Nullable Family family;

  /** The column whose newest cell, which is its first, has not come yet. */
  private @Nullable Cell awaited;

  /** The open row's qualifiers that no field has, but one has in another letter case. */
  private final Map<String, Column> resembling = new HashMap<>();

  /** A field that takes a cell. */
  @RequiredArgsConstructor
  private static final class Slot {
    final Column column;
    final CellForm form;

    /** This is the form of a MAP's keys. */
    final @Nullable CellForm keyForm;
  }

  /** The fields that read one family. */
  private static final class Family {
    final Names qualifiers;

    /** They are held by the qualifier's index. */
    final Slot[][] named;

    /** Any other qualifier goes to the MAP, if there is one. */
    final Slot[] others;

    /** These are the same slots as in {@link #named}, by their qualifiers in any letter case. */
    final Map<String, Slot> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Family(List<Slot> slots) {
      Map<String, List<Slot>> byQualifier =
          slots.stream()
              .filter(slot -> !slot.column.isMap())
              .collect(Collectors.groupingBy(slot -> slot.column.qualifier()));
      others = slots.stream().filter(slot -> slot.column.isMap()).toArray(Slot[]::new);
      qualifiers = new Names(byQualifier.keySet());
      byQualifier.forEach((name, own) -> inAnyCase.put(name, own.get(0)));
      named = new Slot[qualifiers.size()][];
      byQualifier.forEach((name, own) ->
          named[qualifiers.indexOf(name)] =
              Stream.concat(own.stream(), Arrays.stream(others)).toArray(Slot[]::new));
    }
  }

  /** Where a cell's qualifier and value lie in the responses. */
  private static final class Cell {
    Slot[] slots = UNWANTED;
    byte[] qualifier = NOTHING;
    int qualifierFrom;
    int qualifierLength;
    long micros;
    byte[] value = NOTHING;
    int from;
    int length;

    @SuppressWarnings("ReferenceEquality") // A response may be empty, but is never this array.
    boolean holdsBytes() {
      return qualifier != NOTHING;
    }
  }

  RowDecoder(String table, RowLayout layout) {
    this.layout = layout;
    action = "read " + table;
    schema = layout.fields();
    keys = new KeyDecoder(layout.key(), layout.delimiter());
    families = new Names(Column.families(layout.columns()));
    plans = new Family[families.size()];
    layout.columns().stream()
        .map(this::slot)
        .collect(Collectors.groupingBy(slot -> slot.column.family()))
        .forEach((name, slots) -> plans[families.indexOf(name)] = new Family(slots));
  }

  private Slot slot(Column column) {
    return new Slot(
        column,
        layout.encoding().form(column),
        column.isMap() ? CellForm.textual(schema.get(column.field()).type().key()) : null);
  }

  @Override
  public void begin(RowKey next) {
    key = next;
    count = 0;
    resembling.clear();
    awaited = null;
  }

  @Override
  public void family(byte[] bytes, int from, int length) {
    int index = families.indexOf(bytes, from, length);
    family = index == Names.UNKNOWN ? null : plans[index];
  }

  @Override
  public void qualifier(byte[] bytes, int from, int length) {
    awaited = null;
    if (family == null) {
      return;
    }
    int index = family.qualifiers.indexOf(bytes, from, length);
    Slot[] slots = index == Names.UNKNOWN ? family.others : family.named[index];
    if (index == Names.UNKNOWN && !family.inAnyCase.isEmpty()) {
      String stored = new String(bytes, from, length, UTF_8);
      Slot slot = family.inAnyCase.get(stored);
      if (slot != null) {
        resembling.put(stored, slot.column);
      }
    }
    if (slots.length == 0 || isLastNoted(slots, bytes, from, length)) {
      return;
    }
    if (count == cells.size()) {
      cells.add(new Cell());
    }
    Cell cell = cells.get(count);
    cell.slots = slots;
    cell.qualifier = bytes;
    cell.qualifierFrom = from;
    cell.qualifierLength = length;
    awaited = cell;
  }

  /** A chunk may name its column again for an older version. */
  @SuppressWarnings("ReferenceEquality") // Each column has one array of slots.
  private boolean isLastNoted(Slot[] slots, byte[] bytes, int from, int length) {
    Cell last = count == 0 ? null : cells.get(count - 1);
    return last != null
        && last.slots == slots
        && ByteBuffer.wrap(bytes, from, length)
            .equals(ByteBuffer.wrap(last.qualifier, last.qualifierFrom, last.qualifierLength));
  }

  @Override
  public void cell(long micros, byte[] bytes, int from, int length) {
    Cell cell = awaited;
    if (cell != null) {
      cell.micros = micros;
      cell.value = bytes;
      cell.from = from;
      cell.length = length;
      count++;
      awaited = null;
    }
  }

  @Override
  public void finish(long wireBytes, RowBatch batch) {
    @Nullable Object[] fields = new Object[schema.size()];
    try {
      keys.decode(key.bytes(), fields);
      for (int i = 0; i < count; i++) {
        Cell cell = cells.get(i);
        for (Slot slot : cell.slots) {
          store(cell, slot, fields);
        }
      }
      if (!resembling.isEmpty()) {
        resembling.forEach(this::requireOwnCell);
      }
      batch.add(new SeaTunnelRow(fields), wireBytes);
    } catch (BadValueException e) {
      batch.reject(ConnectorException.badRow(action, key, e), this::writeRecord);
    }
    // Otherwise cells that only a wider row used would keep their responses in memory.
    for (int i = count; i < cells.size() && cells.get(i).holdsBytes(); i++) {
      cells.get(i).qualifier = NOTHING;
      cells.get(i).value = NOTHING;
    }
  }

  private void requireOwnCell(String stored, Column column) {
    if (cells.stream()
        .limit(count)
        .flatMap(cell -> Arrays.stream(cell.slots))
        .noneMatch(slot -> slot.column.equals(column))) {
      throw LetterCase.mismatch(column.family() + ":" + stored).in(column.origin());
    }
  }

  /** A ROW or MAP that stands for a family stays null unless the family has a wanted cell. */
  private void store(Cell cell, Slot slot, @Nullable Object[] fields) {
    Column column = slot.column;
    try {
      if (slot.keyForm != null) {
        storeEntry(cell, slot, slot.keyForm, fields);
        return;
      }
      Object value = slot.form.decode(cell.value, cell.from, cell.length);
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
    } catch (BadValueException e) {
      throw e.in(column.origin());
    }
  }

  /** An empty cell under the empty qualifier only keeps its row in existence. */
  @SuppressWarnings("unchecked") // Only this method fills the field.
  private static void storeEntry(
      Cell cell, Slot slot, CellForm keyForm, @Nullable Object[] fields) {
    if (cell.qualifierLength == 0 && cell.length == 0) {
      return;
    }
    Map<Object, @Nullable Object> map = (Map<Object, @Nullable Object>) fields[slot.column.field()];
    if (map == null) {
      map = new LinkedHashMap<>();
      fields[slot.column.field()] = map;
    }
    try {
      Object name = keyForm.decode(cell.qualifier, cell.qualifierFrom, cell.qualifierLength);
      if (name == null || map.containsKey(name)) {
        throw new BadValueException("the qualifier is no key of its own; make the keys STRING");
      }
      map.put(name, slot.form.decode(cell.value, cell.from, cell.length));
    } catch (BadValueException e) {
      int end = cell.qualifierFrom + cell.qualifierLength;
      throw e.in(Excerpt.of(Arrays.copyOfRange(cell.qualifier, cell.qualifierFrom, end)));
    }
  }

  private void writeRecord(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeBinaryField(CellFields.ROWKEY, key.bytes());
    json.writeArrayFieldStart("cells");
    for (Cell cell : cells.subList(0, count)) {
      json.writeStartObject();
      json.writeStringField(CellFields.FAMILY, cell.slots[0].column.family());
      json.writeFieldName(CellFields.QUALIFIER);
      json.writeBinary(cell.qualifier, cell.qualifierFrom, cell.qualifierLength);
      json.writeNumberField(CellFields.TIMESTAMP, cell.micros);
      json.writeFieldName(CellFields.VALUE);
      json.writeBinary(cell.value, cell.from, cell.length);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
