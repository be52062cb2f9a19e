package io.cloudconnectors.e2e;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the demo's streaming jobs and those with files read: tables that go on changing, and a CSV
 * file.
 */
final class LiveSamples implements AutoCloseable {
  static final int ROWS = 100;

  /** The tables that have streams, with their services. */
  private final Map<String, StandIn> streamed;

  private final Path folder = Project.scratch("data");
  private final Optional<MySql> mysql;
  private int changes;

  LiveSamples(LocalServices services, Optional<Path> mysqld)
      throws IOException, InterruptedException, SQLException {
    streamed =
        Map.of(
            "orders",
            services.get(Service.DYNAMODB),
            "accounts",
            services.get(Service.DYNAMODB),
            "devices",
            services.get(Service.BIGTABLE));
    streamed.forEach((table, store) -> {
      store.createLedger(table);
      store.load(
          table,
          IntStream.range(0, ROWS).mapToObj(id -> new LedgerRow("" + id, 0, "first")).toList());
      store.enableStream(table);
    });
    Files.writeString(
        folder.resolve("customers.csv"),
        "id,name,joined,balance\n" + eachRow("%d,customer %<d,2024-01-02,%<d.50", "\n"));
    mysql = mysqld.isEmpty() ? Optional.empty() : Optional.of(new MySql(mysqld.get()));
    execute(
        "create table purchases (id int primary key, total decimal(12, 2), placed datetime)",
        "insert into purchases values " + eachRow("(%d, %<d.50, '2024-01-02 03:04:00')", ", "));
  }

  private static String eachRow(String format, String separator) {
    return IntStream.range(0, ROWS)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(separator));
  }

  Map<String, String> environment() {
    Map<String, String> variables = new HashMap<>(mysql.map(MySql::environment).orElse(Map.of()));
    variables.put("DATA_FOLDER", folder.toString());
    return variables;
  }

  /** Deletes one row of each table and updates another, which in MySQL also gets a new column. */
  void change() throws SQLException {
    changes++;
    streamed.forEach((table, store) -> {
      store.delete(table, List.of("" + changes));
      store.load(table, List.of(new LedgerRow("0", changes, "changed")));
    });
    execute(
        "delete from purchases where id = " + changes,
        "alter table purchases add column note_" + changes + " varchar(20)",
        "update purchases set note_" + changes + " = 'changed' where id = 0");
  }

  private void execute(String... statements) throws SQLException {
    if (mysql.isPresent()) {
      mysql.get().execute(statements);
    }
  }

  @Override
  public void close() throws SQLException {
    if (mysql.isPresent()) {
      mysql.get().close();
    }
  }
}
