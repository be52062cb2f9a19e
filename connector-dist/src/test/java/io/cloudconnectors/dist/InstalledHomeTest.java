package io.cloudconnectors.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cloudconnectors.core.contract.Prerequisite;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Engine;
import io.cloudconnectors.e2e.Home;
import io.cloudconnectors.e2e.Jdk;
import io.cloudconnectors.e2e.Job;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Jvm;
import io.cloudconnectors.e2e.LocalServices;
import io.cloudconnectors.e2e.Outcome;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Jobs in a home that the installer set up, beside SeaTunnel's own connectors. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InstalledHomeTest {
  private static final List<LedgerRow> ROWS = Tables.ledgerRows(300);
  private static final Map<String, Object> SCHEMA =
      Tables.hocon("fields { id = string, version = bigint, payload = string }");

  private LocalServices services;
  private Archive archive;
  private Home home;
  private String advice;
  private Path folder;

  @BeforeAll
  void prepare(@TempDir Path outside) throws Exception {
    folder = outside;
    services = new LocalServices();
    archive = Archive.unpack(outside);
    home = shippedHome("apache seatunnel", Jdk.CURRENT);
    advice = install(home);
    Archive.Result steps = Archive.run(home.path(), "bash", "-ec", stepsForJava25());
    assertThat(steps.exitCode()).as(steps.output()).isZero();
  }

  /** The commands that the manual gives under that heading. */
  private static String stepsForJava25() throws IOException {
    Matcher block =
        Pattern.compile("(?s)## SeaTunnel on Java 25\n.*?```sh\n(.*?)```")
            .matcher(Files.readString(Project.ROOT.resolve("docs/installing.md")));
    assertThat(block.find()).isTrue();
    return block.group(1);
  }

  /** A home outside the checkout, with SeaTunnel's own jars and none of ours. */
  private Home shippedHome(String name, Jdk jdk) throws IOException {
    Path neighbours = Project.ROOT.resolve("connector-dist/target/neighbours");
    Path stock =
        Files.writeString(
            folder.resolve("connector-amazondynamodb-2.3.8.jar"),
            "would be picked, and would fail");
    Home assembled =
        Home.asShipped(
            Engine.ZETA_2_3_8,
            List.of(
                new Plugin(stock, List.of("AmazonDynamodb")),
                new Plugin(
                    Project.list(neighbours, "connector-file-local*").getFirst(),
                    List.of("LocalFile")),
                new Plugin(
                    Project.list(neighbours, "connector-jdbc*").getFirst(), List.of("Jdbc"))),
            jdk);
    Files.copy(
        Project.list(neighbours, "sqlite*").getFirst(), assembled.path().resolve("lib/sqlite.jar"));
    Home copy = new Home(assembled.engine(), folder.resolve(name), jdk);
    try (Stream<Path> paths = Files.walk(assembled.path())) {
      for (Path path : paths.toList()) {
        Files.copy(path, copy.path().resolve(assembled.path().relativize(path)));
      }
    }
    return copy;
  }

  /** Returns what the installer printed. */
  private String install(Home target) throws Exception {
    Archive.Result result = archive.install(target.path().toString());
    assertThat(result.exitCode()).as(result.output()).isZero();
    return result.output();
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

  private Outcome copyWithEveryConnector(Home installed, String table) throws Exception {
    Job job = new Job();
    for (Service service : Service.values()) {
      job.flow(source(Service.DYNAMODB, table + "_for_" + service.ordinal()), sink(service, table));
      job.flow(source(service, table + "_in"), json(folder.resolve(table + service)));
    }
    Outcome outcome = installed.run(job).orThrow();
    for (Service service : Service.values()) {
      assertThat(services.get(service).ledger(table)).containsExactlyInAnyOrderElementsOf(ROWS);
      assertThat(rowsIn(folder.resolve(table + service))).containsExactlyInAnyOrderElementsOf(ROWS);
    }
    return outcome;
  }

  @Test
  void everyConnectorRunsOnJava25WithNoWarningAfterTheManualsSteps() throws Exception {
    assertThat(copyWithEveryConnector(home, "installed").log().lines())
        .filteredOn(line -> line.startsWith("WARNING: "))
        // These two are from the engine's own Hazelcast and Log4j, and not from the JVM.
        .allMatch(
            line -> line.contains("Hazelcast is starting") || line.contains("getCallerClass"));
  }

  @Test
  void theInstallerPrintsThoseStepsUntilTheyAreTaken() throws Exception {
    assertThat(advice).contains(stepsForJava25());
    assertThat(install(home)).isEqualTo("Nothing to change.\n");
  }

  @Test
  void theJobsSecretsAreNotLoggedUntilTheConnectorsAreUninstalled() throws Exception {
    Home logging = shippedHome("logging", Jdk.CURRENT);
    Path settings =
        Files.copy(Project.LOG_SETTINGS, logging.path().resolve("config/log4j2_client.properties"));
    Job job =
        new Job()
            .flow(
                source(Service.DYNAMODB, "secret_in").with("secret_access_key", "hunter2"),
                sink(Service.DATAHUB, "secret_out"));
    Path file = Files.writeString(folder.resolve("secret.conf"), job.text());

    install(logging);
    assertThat(logOf(file, settings))
        .contains("Job Statistic Information")
        .doesNotContain("hunter2", "dummy-secret");

    archive.install("--uninstall", logging.path().toString());
    assertThat(logOf(file, settings)).contains("hunter2", "dummy-secret");
  }

  private String logOf(Path job, Path settings) throws Exception {
    return home.jvm(job).flags(Jvm.QUICK_START).logSettings(settings).run().orThrow().log();
  }

  @Test
  void everyConnectorRunsOnJava8() throws Exception {
    Home old = shippedHome("on java 8", Prerequisite.require(Jdk.find(8), Jdk.howToInstall(8)));
    install(old);
    copyWithEveryConnector(old, "java8");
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
            .map(half ->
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
