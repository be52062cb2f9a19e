package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Prerequisite;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Cluster.Submitted;
import io.cloudconnectors.e2e.Job.Block;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Jobs with a real MySQL and files at one end, through SeaTunnel's own connectors. */
@ExtendWith(Lab.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MySqlTest {
  private MySql mysql;
  private Home home;

  @BeforeAll
  void start() throws Exception {
    mysql = new MySql(Prerequisite.require(MySql.find(), MySql.HOW_TO_INSTALL));
    home = Home.withDatabases();
  }

  @AfterAll
  void stop() throws SQLException {
    if (mysql != null) {
      mysql.close();
    }
  }

  private static Job streaming() {
    return new Job().env("job.mode", "STREAMING").env("checkpoint.interval", 1000);
  }

  @Test
  @Tag("all-engines")
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void randomWritesAndAltersAreMirroredAcrossAKill() throws Throwable {
    Lab.despiteLostTasks(this::mirror);
  }

  private void mirror() throws Exception {
    List<String> tables = List.of(Lab.newTable("orders"), Lab.newTable("orders"));
    Random random = new Random(1);
    for (String table : tables) {
      mysql.execute(
          "create table "
              + table
              + " (id int primary key, note varchar(20), total bigint, city varchar(20))");
    }
    write(tables, random);
    Map<String, String> login = mysql.environment();
    Block source =
        new Block(
            "MySQL-CDC",
            Map.of(
                "base-url",
                login.get("MYSQL_URL"),
                "username",
                login.get("MYSQL_USER"),
                "password",
                login.get("MYSQL_PASSWORD"),
                "server-time-zone",
                "UTC",
                "table-names",
                tables.stream().map("shop."::concat).toList(),
                "debezium",
                Map.of("include.schema.changes", true)));
    try (Cluster cluster = Cluster.start(home, Map.of(), 1)) {
      Submitted job =
          cluster.submit(
              home.save(
                  Lab.restartable(streaming())
                      .flows(
                          source,
                          Mirrors.sinks(
                              Map.of("multi_table_sink_replica", 2, "late_write_ms", 50)))));
      Lab.eventually(
          job.client(),
          () -> assertThat(cluster.worker().log()).contains("Connected to MySQL binlog"));

      alter(
          tables,
          random,
          "add column coupon varchar(20) first",
          "change column note remark varchar(20) after total");
      awaitEqual(job, tables);
      // Zeta 2.3.8 cannot restore the checkpoint that ends a schema change, so a later one is
      // awaited.
      cluster.awaitCheckpoint(job);
      cluster.worker().close();
      // SeaTunnel's source cannot catch up across ALTERs that ran while it was down.
      write(tables, random);
      cluster.replaceWorker();
      awaitEqual(job, tables);
      alter(
          tables,
          random,
          "drop column city",
          "modify column coupon varchar(40) after remark, add column size smallint after id",
          "modify column size smallint first");

      awaitEqual(job, tables);
    }
  }

  private void alter(List<String> tables, Random random, String... changes) throws SQLException {
    for (String change : changes) {
      for (String table : tables) {
        mysql.execute("alter table " + table + " " + change);
      }
      write(tables, random);
    }
  }

  /**
   * A change reaches a row of the mirror only with that row's next write, so the last statement
   * writes them all.
   */
  private void write(List<String> tables, Random random) throws SQLException {
    for (String table : tables) {
      List<String> columns =
          mysql.query("show columns from " + table).stream()
              .map(column -> column.get("Field"))
              .filter(name -> !name.equals("id"))
              .toList();
      for (int i = 0; i < 60; i++) {
        int id = random.nextInt(40);
        String values =
            columns.stream()
                .map(column ->
                    column + " = " + (random.nextInt(5) == 0 ? "null" : random.nextInt(1000)))
                .collect(Collectors.joining(", "));
        mysql.execute(
            switch (random.nextInt(8)) {
              case 0 -> "delete from %s where id = %d".formatted(table, id);
              case 1 ->
                  "update ignore %s set id = %d where id = %d"
                      .formatted(table, random.nextInt(40), id);
              default ->
                  "insert into %s set id = %d, %s on duplicate key update %3$s"
                      .formatted(table, id, values);
            });
      }
      mysql.execute("update " + table + " set total = coalesce(total, 0) + 1");
    }
  }

  private void awaitEqual(Submitted job, List<String> tables) throws SQLException {
    Map<String, Map<String, Map<String, String>>> expected = new HashMap<>();
    for (String table : tables) {
      expected.put(
          table,
          mysql.query("select * from " + table).stream()
              .collect(Collectors.toMap(row -> row.get("id"), row -> row)));
    }
    Mirrors.await(job.client(), tables, expected::get);
  }

  private Block jdbc(String table) {
    Map<String, String> login = mysql.environment();
    return new Block(
        "Jdbc",
        Map.of(
            "url",
            login.get("MYSQL_URL"),
            "driver",
            "com.mysql.cj.jdbc.Driver",
            "user",
            login.get("MYSQL_USER"),
            "password",
            login.get("MYSQL_PASSWORD"),
            "generate_sink_sql",
            true,
            "database",
            "shop",
            "table",
            table));
  }

  private static Block store(Service service, String table) {
    return new Block(service.plugin(), Lab.SERVICES.get(service).connection()).with("table", table);
  }

  private static Block parquet(Path folder) {
    return new Block(
        "LocalFile",
        Map.of(
            "path", folder.toString(), "tmp_path", folder + "-tmp", "file_format_type", "parquet"));
  }

  private String newMessyTable() throws Exception {
    String table = Lab.newTable("messy");
    List<String> items =
        List.of(
            "{'PK':{'S':'a'},'Name':{'S':'upper'},'name':{'S':'lower'},'user-agent':{'S':'curl'},'tags':{'SS':['x']}}",
            "{'PK':{'S':'A'},'2fa':{'BOOL':true},'total':{'N':'12345678901234567890.5'},'address':{'M':{'zip code':{'S':'0150'}}}}");
    Block rows =
        new Block(
            "FakeSource",
            Map.of(
                "schema",
                Map.of("fields", Map.of("PK", "string", "item", "string")),
                "rows",
                items.stream()
                    .map(item ->
                        Map.of(
                            "kind",
                            "INSERT",
                            "fields",
                            Map.of("PK", item.substring(12, 13), "item", item.replace('\'', '"'))))
                    .toList()));
    home.run(
            new Job()
                .flow(
                    rows,
                    store(Service.DYNAMODB, table)
                        .with("key_columns", List.of("PK"))
                        .with("item_column", "item")))
        .orThrow();
    return table;
  }

  @Test
  void aMessyTableAndABigtableTableReachMySqlAndParquetWithEveryValue(@TempDir Path folder)
      throws Exception {
    String table = newMessyTable();
    String cells =
        Lab.newLedger(
            Service.BIGTABLE,
            "cells",
            List.of(new LedgerRow("a", 1, "lower"), new LedgerRow("A", 2, "upper")));
    Block dynamoDb =
        store(Service.DYNAMODB, table).with("nested_as_json", true).with("column_names", "plain");
    Block bigtable = store(Service.BIGTABLE, cells).with("column_names", "plain");

    home.run(
            new Job()
                .flow(dynamoDb, jdbc("items"))
                .flow(bigtable, jdbc("cells"))
                .flow(dynamoDb, parquet(folder.resolve("items")))
                .flow(bigtable, parquet(folder.resolve("cells"))))
        .orThrow();
    // SeaTunnel's file source would have every column created as NOT NULL.
    mysql.execute("create table items_again like items", "create table cells_again like cells");
    home.run(
            new Job()
                .flow(Lab.source(Service.BIGTABLE, cells), jdbc("by_default"))
                .flow(parquet(folder.resolve("items")), jdbc("items_again"))
                .flow(parquet(folder.resolve("cells")), jdbc("cells_again")))
        .orThrow();

    for (String suffix : List.of("", "_again")) {
      assertThat(mysql.query("select * from items" + suffix))
          .containsExactlyInAnyOrder(
              Map.of(
                  "pk",
                  "a",
                  "name_2",
                  "upper",
                  "name",
                  "lower",
                  "user_agent",
                  "curl",
                  "tags",
                  "[\"x\"]"),
              Map.of(
                  "pk",
                  "A",
                  "_2fa",
                  "1",
                  "total",
                  "12345678901234567890.5",
                  "address",
                  "{\"zip code\":\"0150\"}"));
      assertThat(
              mysql.query(
                  "select concat(rowkey, cf_payload, hex(cf_version), coalesce(_extra, '')) c from cells"
                      + suffix))
          .extracting(row -> row.get("c"))
          .containsExactlyInAnyOrder("alower0000000000000001", "Aupper0000000000000002");
    }
    assertThat(mysql.query("select * from by_default"))
        .containsExactlyInAnyOrder(
            Map.of("id", "a", "cf_version", "1", "cf_payload", "lower"),
            Map.of("id", "A", "cf_version", "2", "cf_payload", "upper"));
  }

  @Test
  void aStreamKeepsACreatedTableWhoseKeysDifferOnlyInCase() throws Exception {
    StandIn dynamoDb = Lab.SERVICES.get(Service.DYNAMODB);
    String table =
        Lab.newLedger(
            Service.DYNAMODB,
            "streamed",
            Stream.of("a", "A", "a ").map(id -> new LedgerRow(id, 1, "x")).toList());
    dynamoDb.enableStream(table);

    try (Running client =
        home.start(
            streaming()
                .env("job.retry.times", 0)
                .flow(
                    Lab.source(Service.DYNAMODB, table).with("read_mode", "snapshot_and_stream"),
                    jdbc("streamed")))) {
      Lab.eventually(
          client, () -> assertThat(mysql.query("show tables like 'streamed'")).isNotEmpty());
      dynamoDb.load(table, List.of(new LedgerRow("A", 2, "x")));
      dynamoDb.delete(table, List.of("a"));

      Lab.eventually(
          client,
          () ->
              assertThat(mysql.query("select concat(id, version) c from streamed"))
                  .extracting(row -> row.get("c"))
                  .containsExactlyInAnyOrder("A2", "a 1"));
    }
  }
}
