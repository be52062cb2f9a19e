package io.cloudconnectors.testkit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * A numbered sequence of rows that goes round and round its keys: row {@code n} is version {@code n
 * / keys} of key {@code n % keys}. Jobs, peers and checks all take their rows from here.
 */
public final class Rows {
  private static final int ID_DIGITS = 9;

  @Getter private final Shape shape;
  @Getter private final long count;
  @Getter private final long keys;
  private final Field[] fields;

  /** Rows that each have a key of their own. */
  public Rows(Shape shape, long count) {
    this(shape, count, count);
  }

  public Rows(Shape shape, long count, long keys) {
    this.shape = shape;
    this.count = count;
    this.keys = Math.min(keys, count);
    this.fields = shape.fields().toArray(new Field[0]);
  }

  /** A key's id: "k" and nine digits, so that ids sort as their numbers do. */
  public static String id(long key) {
    char[] id = new char[1 + ID_DIGITS];
    id[0] = 'k';
    long rest = key;
    for (int i = ID_DIGITS; i > 0; i--) {
      id[i] = (char) ('0' + rest % 10);
      rest /= 10;
    }
    return new String(id);
  }

  public SeaTunnelRow row(long number) {
    Object[] values = new Object[2 + fields.length];
    values[0] = id(number % keys);
    values[1] = number / keys;
    for (int i = 0; i < fields.length; i++) {
      values[2 + i] = fields[i].value(number);
    }
    return new SeaTunnelRow(values);
  }

  /** The {@link RecordedRow#values} of every row, as a recorder would keep them. */
  public List<List<String>> recorded() {
    return LongStream.range(0, count)
        .mapToObj(number -> RecordedRow.of(row(number)).values())
        .collect(Collectors.toList());
  }

  /** The last row of a key. */
  public SeaTunnelRow newest(long key) {
    return row(key + (count - 1 - key) / keys * keys);
  }

  /** A row's kind in a changelog: each key is inserted, then updated, and every fifth deleted. */
  public RowKind kind(long number) {
    if (number < keys) {
      return RowKind.INSERT;
    }
    boolean last = number + keys >= count;
    return last && number % keys % 5 == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER;
  }

  /** The options of a generator that emits these rows. */
  public Map<String, Object> options() {
    Map<String, Object> options = new LinkedHashMap<>();
    options.put(GeneratorFactory.SHAPE.key(), shape.name());
    options.put(GeneratorFactory.ROWS.key(), count);
    options.put(GeneratorFactory.KEYS.key(), keys);
    return options;
  }
}
