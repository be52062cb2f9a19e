package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.RecordedRow;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigFactory;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigResolveOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Lab.class)
class DynamoDbJobsTest {
  private static final StandIn DYNAMODB = Lab.SERVICES.get(Service.DYNAMODB);
  private static final Block CONNECTION = new Block("AmazonDynamodb", DYNAMODB.connection());
  private static final Rows EVERY_TYPE = new Rows(Shape.EVERY_TYPE, 300);
  private static final Rows NESTED = new Rows(Shape.NESTED, 200);
  private static final Path SEATUNNEL_JOB =
      Project.ROOT.resolve("connector-e2e/src/test/resources/dynamodb-seatunnel-job.conf");

  @ParameterizedTest
  @MethodSource(Lab.ENGINES)
  void everyValueOfEveryTypeComesBackFromItsOwnTable(Engine engine) throws Exception {
    int numericName = Integer.parseInt(Lab.newTable("2024"));
    String nested = Lab.newTable("nested");
    // What jobs for SeaTunnel's connector are known to leave in a sink block.
    Block careless =
        CONNECTION
            .with("table", numericName)
            .with("scan_item_limit", 2)
            .with("parallel_scan_threads", 4)
            .with("batch_interval_ms", 1000);
    Home home = Lab.home(engine);
    home.run(
            new Job()
                .flow(Block.generator(EVERY_TYPE), careless)
                .flow(Block.generator(NESTED), CONNECTION.with("table", nested)))
        .orThrow();

    Recording read = Lab.newRecording();
    Block source =
        CONNECTION.with(
            "tables_configs", List.of(entry(numericName, EVERY_TYPE), entry(nested, NESTED)));
    home.run(new Job().env("parallelism", 2).flow(source, Block.recorder(read))).orThrow();

    assertThat(read.rows()).hasSize(500);
    assertRecorded(read, numericName, EVERY_TYPE);
    assertRecorded(read, nested, NESTED);
  }

  /**
   * With a second source in the job, this engine sends every table's rows to every table's sink.
   */
  @Test
  void tablesStayApartOnZeta234() throws Exception {
    List<LedgerRow> rows =
        Stream.of(0, 1, 2, 3, 4, 5).map(n -> new LedgerRow("key" + n, n, "x")).toList();
    List<String> tables = List.of(Lab.newTable("first"), Lab.newTable("second"));
    for (int i = 0; i < 2; i++) {
      DYNAMODB.createLedger(tables.get(i));
      DYNAMODB.load(tables.get(i), rows.subList(3 * i, 3 * i + 3));
    }
    Block source =
        new Block("AmazonDynamoDB", DYNAMODB.sourceOptions("unused"))
            .with("tables_configs", tables.stream().map(table -> Map.of("table", table)).toList());
    Job job =
        new Job()
            .flow(source, CONNECTION.with("table", "${table}_copy"))
            .flow(Block.generator(NESTED), CONNECTION.with("table", Lab.newTable("other")));

    Lab.home(Engine.ZETA_2_3_4).run(job).orThrow();

    assertThat(DYNAMODB.ledger(tables.get(0) + "_copy"))
        .containsExactlyInAnyOrderElementsOf(rows.subList(0, 3));
    assertThat(DYNAMODB.ledger(tables.get(1) + "_copy"))
        .containsExactlyInAnyOrderElementsOf(rows.subList(3, 6));
  }

  @ParameterizedTest
  @MethodSource(Lab.ENGINES)
  void aJobWrittenForSeaTunnelsConnectorRunsUnchanged(Engine engine) throws Exception {
    String source = Lab.newTable("source_table");
    String sink = Lab.newTable("sink_table");
    DYNAMODB.createLedger(source);
    DYNAMODB.createLedger(sink);
    Map<String, String> environment = new HashMap<>(Lab.SERVICES.environment());
    environment.putAll(Map.of("SOURCE_TABLE", source, "SINK_TABLE", sink));
    // FakeSource makes rows of any schema, but loads only on its own release.
    Lab.home(Engine.ZETA_2_3_8)
        .run(new Job().flow(fakeRows(), CONNECTION.with("table", source)))
        .orThrow();

    Lab.home(engine).run(SEATUNNEL_JOB, environment).orThrow();

    assertThat(DYNAMODB.dump(sink))
        .hasSize(21)
        .allSatisfy(item -> assertThat(item).hasSize(15))
        .containsExactlyInAnyOrderElementsOf(DYNAMODB.dump(source));
  }

  /** Rows with the schema of the job's source. */
  private static Block fakeRows() {
    Object schema =
        ConfigFactory.parseFile(SEATUNNEL_JOB.toFile())
            .resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true))
            .getConfigList("source")
            .get(0)
            .getAnyRef("schema");
    List<Map<String, Object>> rows =
        LongStream.range(0, 21).mapToObj(DynamoDbJobsTest::fakeRow).toList();
    return new Block("FakeSource", Map.of("schema", schema, "rows", rows));
  }

  private static Map<String, Object> fakeRow(long n) {
    return Map.of(
        "kind",
        "INSERT",
        "fields",
        List.of(
            Rows.id(n),
            Map.of("a", n),
            List.of(n, -n),
            "text " + n,
            n % 2 == 0,
            n,
            300 + n,
            70_000 + n,
            1_735_689_600_000L + n,
            19.99,
            0.1 * n,
            "9.9",
            "AAEC",
            "2024-02-29",
            "2024-01-02T03:04:05"));
  }

  private static Map<String, Object> entry(Object table, Rows rows) {
    return new Block("", Map.of("table", table)).withSchema(rows.shape().rowType()).options();
  }

  private static void assertRecorded(Recording recording, Object table, Rows rows)
      throws Exception {
    assertThat(recording.rows())
        .filteredOn(row -> row.tableId().endsWith(table.toString()))
        .extracting(RecordedRow::values)
        .containsExactlyInAnyOrderElementsOf(rows.recorded());
  }
}
