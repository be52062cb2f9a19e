package io.cloudconnectors.e2e;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A MySQL server on loopback, with a binary log, the empty database "shop" and a user for it. */
public final class MySql implements AutoCloseable {
  public static final String HOW_TO_INSTALL =
      "put MySQL 8.0's mysqld on the PATH: micromamba create -p ~/mysql -c conda-forge mysql-server=8.0";

  private static final String USER = "seatunnel";

  private final int port = Jvm.freePort();
  private final Process server;
  private final Connection connection;

  public static Optional<Path> find() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, "mysqld"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  public MySql(Path mysqld) throws IOException, InterruptedException, SQLException {
    Path folder = Project.scratch("mysql");
    List<String> command =
        new ArrayList<>(
            List.of(
                mysqld.toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("data"),
                "--performance-schema=0"));
    ProcessBuilder process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log.txt").toFile());
    command.add("--initialize-insecure");
    if (process.start().waitFor() != 0) {
      throw new IOException("MySQL could not be set up; see " + folder);
    }
    command.removeLast();
    // A socket's path must be short, so it is relative to the data.
    command.addAll(
        List.of(
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=socket",
            "--mysqlx=0",
            "--server-id=1",
            "--log-bin=binlog",
            "--default-time-zone=+00:00",
            "--sync-binlog=0",
            "--innodb-flush-log-at-trx-commit=0"));
    server = process.start();
    connection = connect(folder);
    execute(
        "create database shop",
        "use shop",
        "create user " + USER + " identified with mysql_native_password by '" + USER + "'",
        "grant all on *.* to " + USER);
  }

  private Connection connect(Path folder) throws IOException, InterruptedException {
    ClassLoader jar =
        new URLClassLoader(new URL[] {Home.databaseJar("mysql-connector-j").toUri().toURL()});
    Driver driver = ServiceLoader.load(Driver.class, jar).findFirst().orElseThrow();
    for (int attempts = 0; ; attempts++) {
      try {
        return driver.connect("jdbc:mysql://127.0.0.1:" + port + "?user=root", new Properties());
      } catch (SQLException starting) {
        if (server.waitFor(200, TimeUnit.MILLISECONDS) || attempts == 600) {
          Jvm.kill(server);
          throw new IOException("MySQL did not start; see " + folder, starting);
        }
      }
    }
  }

  /** The variables by which the examples find the database. */
  public Map<String, String> environment() {
    return Map.of(
        "MYSQL_URL",
        "jdbc:mysql://127.0.0.1:" + port + "/shop",
        "MYSQL_USER",
        USER,
        "MYSQL_PASSWORD",
        USER);
  }

  public void execute(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Each row's values that are not null, as text. */
  public List<Map<String, String>> query(String sql) throws SQLException {
    List<Map<String, String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        Map<String, String> row = new HashMap<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          if (result.getString(column) != null) {
            row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
          }
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    Jvm.kill(server);
  }
}
