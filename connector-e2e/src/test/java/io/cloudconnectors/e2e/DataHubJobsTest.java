package io.cloudconnectors.e2e;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.RecordedRow;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Lab.class)
class DataHubJobsTest {
  private static final StandIn DATAHUB = Lab.SERVICES.get(Service.DATAHUB);
  private static final int KEYS = 50;

  /** FakeSource, which these jobs read, loads only on its own release. */
  private static void runSeaTunnelJob(String file) throws Exception {
    Path job = Project.ROOT.resolve("connector-e2e/src/test/resources").resolve(file);
    Lab.home(Engine.ZETA_2_3_8).run(job, Lab.SERVICES.environment()).orThrow();
  }

  private static Block topic(String name) {
    return new Block(DATAHUB.plugin(), DATAHUB.connection()).with("topic", name);
  }

  private static List<LedgerRow> changeEveryKey(String topic, int version) {
    List<LedgerRow> rows =
        IntStream.range(0, KEYS).mapToObj(key -> new LedgerRow("k" + key, version, "x")).toList();
    DATAHUB.load(topic, rows);
    return rows;
  }

  @Test
  void aJobForSeaTunnelsSinkWritesOneRecordPerRow() throws Exception {
    runSeaTunnelJob("datahub-one-topic.conf");

    assertThat(DATAHUB.dump("user_topic"))
        .hasSize(5)
        .allSatisfy(record -> assertThat(record).containsOnlyKeys("name", "age"));
  }

  @Test
  void aJobForSeaTunnelsSinkSendsEachTableToItsTopic() throws Exception {
    runSeaTunnelJob("datahub-many-topics.conf");

    assertThat(DATAHUB.dump("users"))
        .hasSize(100)
        .allSatisfy(record -> assertThat(record).containsOnlyKeys("name", "age"));
    assertThat(DATAHUB.dump("orders"))
        .hasSize(200)
        .allSatisfy(record -> assertThat(record.get("amount")).matches("\\d+\\.\\d\\d"));
  }

  @Tag("all-engines")
  @Test
  void withDefaultOptionsTheSinkRidesOutAServiceThatIsDownForTwentySeconds() throws Exception {
    String name = Lab.newTable("outage");
    DATAHUB.createLedger(name);
    Rows rows = new Rows(Shape.LEDGER, 1000);
    Job job = new Job().env("job.retry.times", 0).flow(Block.generator(rows), topic(name));
    // The first puts hang, so that the outage cuts them in flight.
    DATAHUB.inject(Faults.NONE.withStalled(true));
    try (Running running = Lab.home(Engine.ZETA_2_3_8).start(job)) {
      await().atMost(Duration.ofMinutes(2)).until(() -> DATAHUB.traffic().calls() > 0);
      DATAHUB.inject(Faults.NONE.withDown(true));
      Thread.sleep(20_000);
      DATAHUB.inject(Faults.NONE);
      running.finish().orThrow();
    }

    assertThat(Set.copyOf(DATAHUB.ledger(name))).hasSize(1000);
  }

  @Tag("all-engines")
  @ParameterizedTest
  @MethodSource(Lab.ENGINES)
  void nestedValuesComeBack(Engine engine) throws Exception {
    Rows rows = new Rows(Shape.NESTED, 200);
    Block topic = topic(Lab.newTable("nested"));
    Recording read = Lab.newRecording();

    Lab.home(engine).run(new Job().flow(Block.generator(rows), topic)).orThrow();
    Lab.home(engine)
        .run(new Job().flow(topic.withSchema(rows.shape().rowType()), Block.recorder(read)))
        .orThrow();

    assertThat(read.rows().stream().map(RecordedRow::values))
        .containsExactlyInAnyOrderElementsOf(rows.recorded());
  }

  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "ZETA.*")
  void eachBatchFromASubscriptionReadsWhatIsNew(Engine engine) throws Exception {
    String name = Lab.newTable("subscribed");
    DATAHUB.createLedger(name);
    Block source = topic(name).with("start_mode", "subscription").with("subscription_id", name);

    for (int version = 0; version < 2; version++) {
      changeEveryKey(name, version);
      Recording read = Lab.newRecording();
      Lab.home(engine).run(new Job().flow(source, Block.recorder(read))).orThrow();

      assertThat(read.rows().stream().map(row -> row.values().get(1)))
          .isEqualTo(Collections.nCopies(KEYS, "Long:" + version));
    }
  }

  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "SPARK.*")
  void aStreamIsMirroredInKeyOrderThroughReshardsAndAnOutage(Engine engine) throws Exception {
    String from = Lab.newTable("from");
    String to = Lab.newTable("to");
    DATAHUB.createLedger(from);
    DATAHUB.createLedger(to);
    Job job =
        new Job()
            .env("job.mode", "STREAMING")
            .env("job.retry.times", 0)
            .env("checkpoint.interval", 500)
            .env("checkpoint.timeout", 120_000)
            .env("parallelism", 2)
            .flow(topic(from), topic(to).with("partition_keys", List.of("id")));
    try (Running running = Lab.home(engine).start(job)) {
      List<LedgerRow> written = new ArrayList<>();
      for (int version = 0; version < 6; version++) {
        written.addAll(changeEveryKey(from, version));
        if (version == 3) {
          DATAHUB.inject(Faults.NONE.withDown(true));
          Thread.sleep(3_000);
          DATAHUB.inject(Faults.NONE);
        }
        DATAHUB.reshard(from, version);
        DATAHUB.reshard(to, -version);
        if (version % 2 == 0) {
          awaitMirror(to, written, running);
        }
      }
      awaitMirror(to, written, running);
    }
  }

  private static void awaitMirror(String topic, List<LedgerRow> written, Running running) {
    Lab.eventually(
        running,
        () ->
            assertThat(DATAHUB.ledger(topic).stream().distinct().collect(groupingBy(LedgerRow::id)))
                .isEqualTo(written.stream().collect(groupingBy(LedgerRow::id))));
  }
}
