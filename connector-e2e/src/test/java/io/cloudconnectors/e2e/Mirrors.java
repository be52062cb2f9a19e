package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.e2e.Job.Block;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Mirrors of any table in all three services, whose key is the field id. */
final class Mirrors {
  private Mirrors() {}

  /** Sinks that have no options beyond these, and write each table to one of its name. */
  static List<Block> sinks(Map<String, Object> options) {
    return Stream.of(Service.values())
        .map(service -> {
          Map<String, Object> all = new HashMap<>(Lab.SERVICES.get(service).connection());
          all.putAll(options);
          all.put(service.isStore() ? "table" : "topic", "${table_name}");
          all.put("time_zone", "UTC");
          all.putAll(service == Service.BIGTABLE ? Map.of("cell_encoding", "text") : Map.of());
          return new Block(service.plugin(), all);
        })
        .toList();
  }

  /**
   * The values of each row that are not null, by its id. Of a log, this is what its records add up
   * to.
   */
  static Map<String, Map<String, String>> rows(Service service, String table) {
    Map<String, Map<String, String>> rows = new TreeMap<>();
    if (!Lab.SERVICES.get(service).tables().contains(table)) {
      return rows;
    }
    for (Map<String, String> stored : Lab.SERVICES.get(service).dump(table)) {
      Map<String, String> row = new HashMap<>();
      stored.forEach((name, value) ->
          row.put(name.equals("rowkey") ? "id" : name.replaceFirst("^cf:", ""), value));
      row.values().removeIf("NULL"::equals);
      // This empty cell keeps a Bigtable row of nulls in existence, and is no column.
      row.remove("", "");
      String kind = row.remove("@row_kind");
      rows.compute(
          row.get("id"),
          (_, _) -> "DELETE".equals(kind) || "UPDATE_BEFORE".equals(kind) ? null : row);
    }
    return rows;
  }

  static void await(
      Running client,
      List<String> tables,
      Function<String, Map<String, Map<String, String>>> expected) {
    for (Service service : Service.values()) {
      for (String table : tables) {
        Lab.eventually(
            client,
            () ->
                assertThat(rows(service, table))
                    .as("%s in %s", table, service)
                    .isEqualTo(expected.apply(table)));
      }
    }
  }
}
