package io.cloudconnectors.bigtable.sink;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.io.BaseEncoding;
import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.codec.Cell;
import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.value.Json;
import io.cloudconnectors.core.verify.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The cells of one row as a look-up found them, to be compared with the row's changes. */
final class StoredRow {
  private static final int LONGEST_SHOWN = 4 << 10;

  private final boolean present;
  private final List<Cell> cells;

  /** The cells by their {@link #place}. */
  private final Map<Cell, Cell> places;

  private final Match match;

  /** What makes a stored cell the one that a change sets. */
  enum Match {
    /** It is its column's newest, and has the value. */
    VALUE,
    /** It has the timestamp too. */
    VERSION,
    /** It has the timestamp and the value, whatever else its column holds. */
    CELL
  }

  /** The cells are null if there is no such row. */
  StoredRow(@Nullable List<Cell> cells, Match match) {
    this.present = cells != null;
    this.cells = cells == null ? Collections.emptyList() : cells;
    this.match = match;
    this.places = Maps.newHashMapWithExpectedSize(this.cells.size());
    this.cells.forEach(cell -> places.put(place(cell), cell));
  }

  private Cell place(Cell cell) {
    return new Cell(
        cell.family(), cell.qualifier(), match == Match.CELL ? cell.micros() : 0, ByteString.EMPTY);
  }

  Comparison compare(RowChange change) {
    return match == Match.CELL
        ? compareCell(change.key(), change.set().get(0))
        : compareRow(change);
  }

  private Comparison compareCell(RowKey key, Cell expected) {
    Cell found = places.get(place(expected));
    if (found != null && found.value().equals(expected.value())) {
      return Comparison.equal(expected.identityIn(key), true, true);
    }
    return new Comparison(
        expected.identityIn(key),
        true,
        found != null,
        Comparison.Precedence.NONE,
        show(key),
        Collections.singletonList(difference(expected, expected, found)));
  }

  private Comparison compareRow(RowChange change) {
    List<Comparison.Difference> differences = new ArrayList<>(0);
    for (Cell expected : change.set()) {
      Cell found = places.get(place(expected));
      if (found == null
          || !found.value().equals(expected.value())
          || (match == Match.VERSION && found.micros() != expected.micros())) {
        differences.add(difference(expected, expected, found));
      }
    }
    for (Cell surplus : surplus(change)) {
      differences.add(difference(surplus, null, surplus));
    }
    boolean expected = !change.set().isEmpty();
    if (differences.isEmpty()) {
      return Comparison.equal(change.key().bytes(), expected, present);
    }
    return new Comparison(
        change.key().bytes(),
        expected,
        present,
        match == Match.VERSION ? precedence(change) : Comparison.Precedence.NONE,
        show(change.key()),
        differences);
  }

  /** The stored cells that the change would delete, and not set again. */
  private List<Cell> surplus(RowChange change) {
    if (!change.deletesRow() && change.deleted().isEmpty() && change.clearedFamilies().isEmpty()) {
      return Collections.emptyList();
    }
    Set<Cell> set = change.set().stream().map(this::place).collect(Collectors.toSet());
    Set<Cell> deleted = change.deleted().stream().map(this::place).collect(Collectors.toSet());
    return cells.stream()
        .filter(cell ->
            !set.contains(place(cell))
                && (change.deletesRow()
                    || change.clearedFamilies().contains(cell.family())
                    || deleted.contains(place(cell))))
        .collect(Collectors.toList());
  }

  /** The row's version is that of the newest cell in the columns that the change touches. */
  private Comparison.Precedence precedence(RowChange change) {
    List<Cell> touched =
        ImmutableList.<Cell>builder().addAll(change.set()).addAll(change.deleted()).build();
    long stored =
        touched.stream()
            .map(cell -> places.get(place(cell)))
            .filter(Objects::nonNull)
            .mapToLong(Cell::micros)
            .max()
            .orElse(-1);
    if (stored < 0 || stored == touched.get(0).micros()) {
      return Comparison.Precedence.NONE;
    }
    if (stored < touched.get(0).micros()) {
      return Comparison.Precedence.ENTRY;
    }
    // A write would still set each column that has no newer cell.
    return change.set().stream().allMatch(this::isOutranked)
        ? Comparison.Precedence.STORED
        : Comparison.Precedence.NONE;
  }

  private boolean isOutranked(Cell cell) {
    Cell found = places.get(place(cell));
    return found != null && found.micros() >= cell.micros();
  }

  private Comparison.Difference difference(
      Cell column, @Nullable Cell expected, @Nullable Cell found) {
    return new Comparison.Difference(
        column.family() + ":" + text(column.qualifier()), show(expected), show(found));
  }

  private @Nullable String show(@Nullable Cell cell) {
    return cell == null
        ? null
        : Json.text(json -> {
          if (match == Match.VALUE) {
            json.writeString(text(cell.value()));
          } else {
            json.writeStartObject();
            json.writeNumberField("timestamp", cell.micros());
            json.writeStringField("value", text(cell.value()));
            json.writeEndObject();
          }
        });
  }

  private static String show(RowKey key) {
    return Json.text(json -> json.writeString(text(ByteString.copyFrom(key.bytes()))));
  }

  /** Bytes that are not printable text are in hex, as is text that looks so. */
  private static String text(ByteString bytes) {
    ByteString shown = bytes.substring(0, Math.min(bytes.size(), LONGEST_SHOWN));
    String text = shown.toStringUtf8();
    boolean printable =
        shown.isValidUtf8()
            && !text.startsWith("0x")
            && text.chars().noneMatch(Character::isISOControl);
    return (printable ? text : "0x" + BaseEncoding.base16().lowerCase().encode(shown.toByteArray()))
        + (shown.size() < bytes.size() ? "... (" + bytes.size() + " bytes)" : "");
  }
}
