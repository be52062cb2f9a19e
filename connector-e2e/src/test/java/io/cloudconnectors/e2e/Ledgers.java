package io.cloudconnectors.e2e;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.testkit.RecordedRow;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Makes ledger rows, and compares tables with them. */
final class Ledgers {
  private Ledgers() {}

  /** Rows that each have a key of their own. */
  static List<LedgerRow> of(int count) {
    return of(new Rows(Shape.LEDGER, count));
  }

  static List<LedgerRow> of(Rows rows) {
    return LongStream.range(0, rows.count())
        .mapToObj(rows::row)
        .map(SeaTunnelRow::getFields)
        .map(row -> new LedgerRow((String) row[0], (Long) row[1], (String) row[2]))
        .toList();
  }

  static List<LedgerRow> of(Recording recording) throws IOException {
    return recording.rows().stream()
        .map(RecordedRow::values)
        .map(values -> values.stream().map(text -> text.split(":", 2)[1]).toList())
        .map(row -> new LedgerRow(row.get(0), Long.parseLong(row.get(1)), row.get(2)))
        .toList();
  }

  /**
   * Every key is at its newest value. A log also holds every earlier one in order, among the
   * repeats that delivery at least once allows.
   */
  static void assertHolds(Service service, String table, List<LedgerRow> written) {
    List<LedgerRow> stored = Lab.SERVICES.get(service).ledger(table);
    assertEqual(service + " " + table, newest(stored), newest(written));
    if (!service.isStore()) {
      assertEqual(service + " " + table, histories(stored), histories(written));
    }
  }

  /** Compares key by key, so that a failure shows one key and not two tables. */
  static <V> void assertEqual(String what, Map<String, V> actual, Map<String, V> expected) {
    new TreeMap<>(expected)
        .forEach(
            (id, value) -> assertThat(actual.get(id)).as("%s in %s", id, what).isEqualTo(value));
    assertThat(actual.keySet())
        .as("Extra in %s", what)
        .filteredOn(id -> !expected.containsKey(id))
        .isEmpty();
  }

  private static Map<String, LedgerRow> newest(List<LedgerRow> rows) {
    return rows.stream().collect(toMap(LedgerRow::id, row -> row, (older, newer) -> newer));
  }

  private static Map<String, List<LedgerRow>> histories(List<LedgerRow> rows) {
    return byKey(rows.stream().distinct().toList());
  }

  static Map<String, List<LedgerRow>> byKey(List<LedgerRow> rows) {
    return rows.stream().collect(groupingBy(LedgerRow::id));
  }
}
