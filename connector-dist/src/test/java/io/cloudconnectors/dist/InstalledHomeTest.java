package io.cloudconnectors.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Engine;
import io.cloudconnectors.e2e.Home;
import io.cloudconnectors.e2e.Job;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Jvm;
import io.cloudconnectors.e2e.LocalServices;
import io.cloudconnectors.e2e.Plugin;
import io.cloudconnectors.e2e.Project;
import io.cloudconnectors.e2e.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Jobs in a home that the installer set up, beside SeaTunnel's own connectors. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InstalledHomeTest {
  private static final List<LedgerRow> ROWS = Tables.ledgerRows(300);
  private static final Map<String, Object> SCHEMA =
      Tables.hocon("fields { id = string, version = bigint, payload = string }");

  private LocalServices services;
  private Home home;
  private Path folder;

  @BeforeAll
  void install(@TempDir Path outside) throws Exception {
    folder = outside;
    services = new LocalServices();
    Path neighbours = Project.ROOT.resolve("connector-dist/target/neighbours");
    Path stock =
        Files.writeString(
            outside.resolve("connector-amazondynamodb-2.3.8.jar"),
            "would be picked, and would fail");
    Home assembled =
        Home.assemble(
            Engine.ZETA_2_3_8,
            List.of(
                new Plugin(stock, List.of("AmazonDynamodb")),
                new Plugin(
                    Project.list(neighbours, "connector-file-local*").get(0), List.of("LocalFile")),
                new Plugin(Project.list(neighbours, "connector-jdbc*").get(0), List.of("Jdbc"))));
    Files.copy(
        Project.list(neighbours, "sqlite*").get(0), assembled.path().resolve("lib/sqlite.jar"));
    home = new Home(assembled.engine(), outside.resolve("apache seatunnel"));
    try (Stream<Path> paths = Files.walk(assembled.path())) {
      for (Path path : paths.toList()) {
        Files.copy(path, home.path().resolve(assembled.path().relativize(path)));
      }
    }
    assertThat(Archive.unpack(outside).install(home.path().toString()).exitCode()).isZero();
  }

  @AfterAll
  void stop() {
    services.close();
  }

  private Block source(Service service, String table) {
    StandIn standIn = services.get(service);
    standIn.createLedger(table);
    standIn.load(table, ROWS);
    return new Block(service.plugin(), standIn.sourceOptions(table));
  }

  private Block sink(Service service, String table) {
    services.get(service).createLedger(table);
    return new Block(service.plugin(), services.get(service).sinkOptions(table));
  }

  private void copyWithEveryConnector(String table, UnaryOperator<Jvm> setUp) throws Exception {
    Job job = new Job();
    for (Service service : Service.values()) {
      job.flow(source(Service.DYNAMODB, table + "_for_" + service.ordinal()), sink(service, table));
      job.flow(source(service, table + "_in"), json(folder.resolve(table + service)));
    }
    setUp.apply(home.jvm(job).flags(Jvm.QUICK_START)).run().orThrow();
    for (Service service : Service.values()) {
      assertThat(services.get(service).ledger(table)).containsExactlyInAnyOrderElementsOf(ROWS);
      assertThat(rowsIn(folder.resolve(table + service))).containsExactlyInAnyOrderElementsOf(ROWS);
    }
  }

  @Test
  void everyConnectorRunsAfterTheInstall() throws Exception {
    copyWithEveryConnector("installed", jvm -> jvm);
  }

  @Test
  @Tag("all-engines")
  @EnabledIfEnvironmentVariable(named = "JAVA8_HOME", matches = ".+")
  void everyConnectorRunsOnJava8() throws Exception {
    copyWithEveryConnector(
        "java8",
        jvm -> jvm.java(List.of(Path.of(System.getenv("JAVA8_HOME"), "bin", "java").toString())));
  }

  @Test
  @Tag("all-engines")
  void severalTablesTravelToAndFromFilesSqlAndJdbc() throws Exception {
    String url = "jdbc:sqlite:" + folder.resolve("shop.db");
    Map<String, Object> jdbc = Map.of("url", url, "driver", "org.sqlite.JDBC");
    Map<String, Object> twoTables = new HashMap<>(services.get(Service.DYNAMODB).connection());
    twoTables.put("schema", SCHEMA);
    twoTables.put(
        "tables_configs",
        Stream.of("orders", "users")
            .map(table -> Map.of("table", source(Service.DYNAMODB, table).options().get("table")))
            .toList());
    try (Connection database = DriverManager.getConnection(url);
        Statement sql = database.createStatement()) {
      sql.execute("create table copied (id varchar(20), version bigint, payload varchar(50))");
      home.run(
              new Job()
                  .flow(
                      new Block("AmazonDynamoDB", twoTables), json(folder.resolve("${table_name}")))
                  .flow(
                      source(Service.DATAHUB, "events"),
                      new Block("Jdbc", jdbc).with("query", "insert into copied values (?, ?, ?)")))
          .orThrow();
      ResultSet count = sql.executeQuery("select count(distinct id) from copied");
      assertThat(count.getInt(1)).isEqualTo(ROWS.size());
    }
    assertThat(rowsIn(folder.resolve("orders"))).containsExactlyInAnyOrderElementsOf(ROWS);
    assertThat(rowsIn(folder.resolve("users"))).containsExactlyInAnyOrderElementsOf(ROWS);

    List<Map<String, String>> queries =
        Stream.of("even", "odd")
            .map(
                half ->
                    Map.of(
                        "table_path",
                        half,
                        "query",
                        "select * from copied where version % 2 = " + (half.equals("odd") ? 1 : 0)))
            .toList();
    List.of("even", "odd").forEach(services.get(Service.BIGTABLE)::createLedger);
    String job =
        new Job()
            .flow(
                json(folder.resolve("orders")).with("schema", SCHEMA),
                sink(Service.DYNAMODB, "doubled"))
            .flow(
                new Block("Jdbc", jdbc).with("table_list", queries),
                new Block("GoogleBigtable", services.get(Service.BIGTABLE).sinkOptions("${table}")))
            .flow(
                json(folder.resolve("users")).with("schema", SCHEMA),
                sink(Service.DATAHUB, "from_file"))
            .text()
            .replace("\"source_table_name\":\"flow0\"", "\"source_table_name\":\"twice\"");
    String transform =
        "transform { Sql { source_table_name = flow0, result_table_name = twice, query = \"select id, version * 2 as version, payload from flow0\" } }";
    home.run(Files.writeString(folder.resolve("back.conf"), job + transform), Map.of()).orThrow();

    assertThat(services.get(Service.DYNAMODB).ledger("doubled"))
        .containsExactlyInAnyOrderElementsOf(
            ROWS.stream()
                .map(row -> new LedgerRow(row.id(), 2 * row.version(), row.payload()))
                .toList());
    assertThat(services.get(Service.BIGTABLE).ledger("odd"))
        .containsExactlyInAnyOrderElementsOf(
            ROWS.stream().filter(row -> row.version() % 2 == 1).toList());
    assertThat(services.get(Service.BIGTABLE).ledger("even")).hasSize(ROWS.size() / 2);
    assertThat(services.get(Service.DATAHUB).ledger("from_file"))
        .containsExactlyInAnyOrderElementsOf(ROWS);
  }

  private Block json(Path path) {
    return new Block(
        "LocalFile",
        Map.of(
            "path",
            path.toString(),
            "tmp_path",
            folder.resolve("staging").toString(),
            "file_format_type",
            "json"));
  }

  /** By position, since a source's fields may have other names than a ledger row's. */
  private static List<LedgerRow> rowsIn(Path files) throws IOException {
    List<LedgerRow> rows = new ArrayList<>();
    for (Path file : Project.list(files, "*.json")) {
      for (String line : Files.readAllLines(file)) {
        Iterator<JsonNode> fields = new ObjectMapper().readTree(line).elements();
        rows.add(
            new LedgerRow(fields.next().asText(), fields.next().asLong(), fields.next().asText()));
      }
    }
    return rows;
  }
}
