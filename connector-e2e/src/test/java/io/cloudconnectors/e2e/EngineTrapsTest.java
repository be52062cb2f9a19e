package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs in which an engine, left to itself, would lose data and report success. */
@ExtendWith(Lab.class)
class EngineTrapsTest {
  private static final Rows ROWS = new Rows(Shape.LEDGER, 1000);
  private static final List<LedgerRow> PRECIOUS = List.of(new LedgerRow("old", 1, "precious"));

  @ParameterizedTest
  @CsvSource({
    "ZETA_2_3_4, DYNAMODB",
    "ZETA_2_3_8, BIGTABLE",
    "ZETA_2_3_13, DATAHUB",
    "FLINK_1_18, BIGTABLE",
    "SPARK_3_4, DYNAMODB"
  })
  void aRejectedLastRowFailsTheJob(Engine engine, Service service) throws Exception {
    String table = Lab.newLedger(service, "poisoned", List.of());
    Lab.inject(Faults.NONE.withPoisonId(Rows.id(ROWS.count() - 1)));

    assertFails(engine, new Job().flow(Block.generator(ROWS), Lab.sink(service, table)), table);

    assertThat(Lab.SERVICES.get(service).traffic().calls()).isPositive();
  }

  /** Each version calls the writer with an event of another class, and by default ignores it. */
  @ParameterizedTest
  @CsvSource({"ZETA_2_3_4, DATAHUB", "ZETA_2_3_8, DYNAMODB", "ZETA_2_3_13, BIGTABLE"})
  void anUpstreamSchemaChangeFailsAJobThatSaysSo(Engine engine, Service service) throws Exception {
    Block source = Block.generator(new Rows(Shape.LEDGER, 10)).with("drop_column", "payload");
    Block sink =
        Lab.sink(service, Lab.newLedger(service, "altered", List.of()))
            .with("on_schema_change", "fail");

    assertFails(
        engine,
        new Job().flow(source, sink),
        "the schema of the upstream table generated has changed");
  }

  /** The last {@code write} is still waiting for room when Zeta last looks for its failure. */
  @Test
  void aFailureInTheLastWriteFailsTheJobOnZeta() throws Exception {
    String table = Lab.newLedger(Service.DYNAMODB, "poisoned", List.of());
    Lab.inject(Faults.NONE.withPoisonId(Rows.id(0)).withMaxDelayMillis(4000));
    Block sink = Lab.sink(Service.DYNAMODB, table).with("max_buffered_bytes", 1);

    assertFails(
        Engine.ZETA_2_3_8, new Job().flow(Block.generator(new Rows(Shape.LEDGER, 2)), sink), table);
  }

  @Test
  void aRowThatCannotBeReadFailsTheJobOnSpark() throws Exception {
    // A reader that fails with nothing left to hand over looks to Spark like one that has ended.
    List<LedgerRow> rows = List.of(new LedgerRow("huge", 1L << 40, ""));
    String table = Lab.newLedger(Service.DYNAMODB, "overflowing", rows);
    Block source =
        Lab.source(Service.DYNAMODB, table)
            .with("schema", Map.of("fields", Map.of("id", "string", "version", "int")));

    assertFails(Engine.SPARK_3_4, new Job().flow(source, recorder()), "huge");
  }

  @Test
  void aDeleteThatSparkWouldTurnIntoAnInsertFailsTheJob() throws Exception {
    String topic = Lab.newLedger(Service.DATAHUB, "changes", List.of());
    Block changes = Block.generator(new Rows(Shape.LEDGER, 20, 10)).with("changelog", true);
    Lab.home(Engine.ZETA_2_3_8)
        .run(new Job().flow(changes, Lab.sink(Service.DATAHUB, topic)))
        .orThrow();

    Job job = new Job().flow(Lab.source(Service.DATAHUB, topic), recorder());
    assertFails(Engine.SPARK_3_4, job, "use Zeta or Flink");
  }

  /** With so few shared threads, one that waits for another freezes the node. */
  @Test
  void aStreamDoesNotFreezeAZetaNodeWithFewerThreadsThanReaders() throws Exception {
    Home home = Home.assemble(Engine.ZETA_2_3_8, Plugin.all());
    Files.writeString(
        home.path().resolve("config/jvm_client_options"),
        " -D" + Zeta.GENERIC_THREADS + "=2",
        StandardOpenOption.APPEND);
    StandIn dynamoDb = Lab.SERVICES.get(Service.DYNAMODB);
    List<LedgerRow> rows = Ledgers.of(200);
    String table = Lab.newLedger(Service.DYNAMODB, "busy", rows.subList(0, 100));
    dynamoDb.enableStream(table);
    Recording recording = Lab.newRecording();
    Block source = Lab.source(Service.DYNAMODB, table).with("read_mode", "snapshot_and_stream");
    Job job =
        streaming()
            .env("parallelism", 12)
            .env("checkpoint.interval", 500)
            .flow(source, Block.recorder(recording));

    try (Running zeta = home.start(job)) {
      Lab.eventually(zeta, () -> assertThat(Ledgers.of(recording)).hasSize(100));
      dynamoDb.reshard(table, 1);
      dynamoDb.load(table, rows.subList(100, 200));

      Lab.eventually(zeta, () -> assertThat(Ledgers.of(recording)).containsAll(rows));
    }
  }

  @Test
  void aStreamWithoutCheckpointsIsRefusedOnFlink() throws Exception {
    Block source = Lab.source(Service.DATAHUB, Lab.newLedger(Service.DATAHUB, "live", List.of()));

    assertFails(Engine.FLINK_1_18, streaming().flow(source, recorder()), "set checkpoint.interval");
  }

  @Test
  void aChangelogThatFlinkDealsOutToSeveralTasksFailsTheJobBeforeItDeletes() throws Exception {
    String table = Lab.newLedger(Service.DYNAMODB, "scattered", List.of());
    Block source =
        Block.generator(new Rows(Shape.LEDGER, 8, 4))
            .with("changelog", true)
            .with("parallelism", 1);
    Job job = new Job().onlyFlow(source, Lab.sink(Service.DYNAMODB, table).with("parallelism", 2));
    assertFails(
        Engine.FLINK_1_18, job, "set parallelism in the sink's block to that of the source");
  }

  @Test
  void anotherConnectorsChangelogIsRefusedOnSpark() throws Exception {
    // The generator ignores the option, with which Kafka's source says that it emits deletes.
    assertRefusedUntouched(
        Engine.SPARK_3_4,
        new Job(),
        Block.generator(ROWS).with("format", "debezium_json"),
        Map.of(),
        "emits deletes");
  }

  @Test
  void anEndlessReadIsRefusedOnSpark() throws Exception {
    Block source = Lab.source(Service.DATAHUB, Lab.newLedger(Service.DATAHUB, "live", List.of()));

    assertRefusedUntouched(
        Engine.SPARK_3_4, streaming(), source, Map.of(), "an endless read cannot run on Spark");
  }

  @Test
  void anEndlessJobOnSparkStoresItsRowsThoughItNeverCommits() throws Exception {
    String table = Lab.newLedger(Service.DYNAMODB, "live", List.of());
    Block source = Block.generator(new Rows(Shape.LEDGER, 30)).with("endless", true);
    Job job = streaming().flow(source, Lab.sink(Service.DYNAMODB, table));

    try (Running spark = Lab.home(Engine.SPARK_3_4).start(job)) {
      Lab.eventually(spark, () -> Ledgers.assertHolds(Service.DYNAMODB, table, Ledgers.of(30)));
      assertThat(spark.isAlive()).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLINK_1_18", "SPARK_3_4"})
  void severalTablesAreRefusedWhereTheirRowsWouldBeMixed(Engine engine) throws Exception {
    List<String> tables = new ArrayList<>();
    for (String stem : List.of("orders", "users")) {
      tables.add(Lab.newLedger(Service.DYNAMODB, stem, Ledgers.of(1)));
    }
    Block source = Lab.sources(Service.DYNAMODB, tables);

    assertRefusedUntouched(engine, new Job(), source, Map.of(), "a source of its own");
  }

  @Test
  void droppingDataIsRefusedInAJobThatFlinkMayResume() throws Exception {
    assertRefusedUntouched(
        Engine.FLINK_1_18, streaming(), Block.generator(ROWS), Map.of(), "from a savepoint");
  }

  @Test
  void replicasAreRefusedForAKeyThatZetaCannotRouteBy() throws Exception {
    assertRefusedUntouched(
        Engine.ZETA_2_3_8,
        new Job(),
        Block.generator(new Rows(Shape.EVERY_TYPE, 10)),
        Map.of("key_columns", List.of("c_bytes"), "multi_table_sink_replica", 3),
        "multi_table_sink_replica = 1");
  }

  @Test
  void aRateLimitIsRefusedWhereItCannotBeShared() throws Exception {
    assertRefusedUntouched(
        Engine.ZETA_2_3_4,
        new Job().env("parallelism", 3),
        Block.generator(ROWS),
        Map.of("max_rows_per_second", 1000),
        "set parallelism");
  }

  /** Runs the source into a sink that would drop its table, had the job been accepted. */
  private static void assertRefusedUntouched(
      Engine engine, Job job, Block source, Map<String, Object> options, String reason)
      throws Exception {
    String table = Lab.newLedger(Service.DYNAMODB, "kept", PRECIOUS);
    Block sink =
        Lab.sink(Service.DYNAMODB, table)
            .with("schema_save_mode", "RECREATE_SCHEMA")
            .with("data_save_mode", "DROP_DATA");
    for (Map.Entry<String, Object> option : options.entrySet()) {
      sink = sink.with(option.getKey(), option.getValue());
    }

    assertFails(engine, job.flow(source, sink), reason);

    Ledgers.assertHolds(Service.DYNAMODB, table, PRECIOUS);
  }

  private static void assertFails(Engine engine, Job job, String reason) throws Exception {
    Outcome outcome = Lab.home(engine).run(job.env("job.retry.times", 0));

    assertThat(outcome.succeeded()).as("%s", outcome).isFalse();
    assertThat(outcome.log().lines().filter(line -> line.contains("ConnectorException")))
        .as("%s", outcome)
        .anyMatch(line -> line.contains(reason));
  }

  private static Job streaming() {
    return new Job().env("job.mode", "STREAMING");
  }

  private static Block recorder() throws IOException {
    return Block.recorder(Lab.newRecording());
  }
}
