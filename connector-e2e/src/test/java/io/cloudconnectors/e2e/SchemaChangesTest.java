package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.e2e.Cluster.Submitted;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Alterations;
import io.cloudconnectors.testkit.AlteringFactory;
import io.cloudconnectors.testkit.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Two tables whose columns are added, renamed, moved and dropped, mirrored into all three services
 * through replicas.
 */
@ExtendWith(Lab.class)
class SchemaChangesTest {
  private List<String> tables;

  @TempDir private Path gates;

  private Job job(int parallelism, int plannedStep) {
    Block source =
        new Block(
            AlteringFactory.NAME,
            Map.of(
                "tables",
                tables,
                "gates",
                gates.toString(),
                "planned_step",
                plannedStep,
                "schema-changes.enabled",
                true));
    return Lab.restartable(
            new Job()
                .env("job.mode", "STREAMING")
                .env("checkpoint.interval", 1000)
                .env("parallelism", parallelism))
        .flows(source, Mirrors.sinks(Map.of("multi_table_sink_replica", 2, "late_write_ms", 50)));
  }

  private void begin(int... heldBack) throws IOException {
    tables = List.of(Lab.newTable("altered"), Lab.newTable("altered"));
    for (int step : heldBack) {
      Files.writeString(gates.resolve("" + step), "");
    }
  }

  private void awaitStep(Running client, int step) {
    Mirrors.await(client, tables, _ -> Alterations.mirrorAfter(step));
  }

  @Test
  void allThreeSinksFollowOnTheNewestZeta() throws Exception {
    begin();
    try (Running client = Lab.home(Engine.ZETA_2_3_13).start(job(1, 0).env("job.retry.times", 0))) {
      awaitStep(client, Alterations.LAST_STEP);
    }
  }

  /** After each restore the rows come to a task that did not see the last change. */
  @ParameterizedTest
  @EnumSource(names = {"ZETA_2_3_8", "ZETA_2_3_13"})
  @Tag("all-engines")
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void theyFollowAcrossAKillAndASavepointOnEitherSideOfAChange(Engine engine) throws Throwable {
    Lab.despiteLostTasks(() -> killAndResume(Lab.home(engine)));
  }

  private void killAndResume(Home home) throws Exception {
    begin(3, 4);
    try (Cluster cluster = Cluster.start(home, Map.of(), 2)) {
      Submitted job = cluster.submit(home.save(job(2, 0)));
      awaitStep(job.client(), 2);
      cluster.awaitCheckpoint(job);
      for (int workers = 0; workers < 2; workers++) {
        cluster.worker().close();
        cluster.replaceWorker();
      }
      Files.delete(gates.resolve("3"));
      awaitStep(job.client(), 3);

      String savepoint = cluster.stop(job);
      Files.delete(gates.resolve("4"));
      awaitStep(
          cluster.resume(home.save(job(2, Alterations.LAST_STEP)), savepoint),
          Alterations.LAST_STEP);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ZETA_2_3_8", "ZETA_2_3_13"})
  @Tag("all-engines")
  void aFieldThatATopicGainsReachesOurSinksAndDisturbsNoOther(Engine engine) throws Exception {
    begin(1);
    String topic = tables.getFirst();
    Home home = Lab.home(engine);
    Job streaming =
        new Job()
            .env("job.mode", "STREAMING")
            .env("checkpoint.interval", 1000)
            .env("job.retry.times", 0);
    Block altering =
        new Block(
            AlteringFactory.NAME, Map.of("tables", List.of(topic), "gates", gates.toString()));
    Block store = Lab.sink(Service.DYNAMODB, topic);
    Recording recorded = Lab.newRecording();
    try (Running writer =
        home.start(streaming.onlyFlow(altering, Lab.sink(Service.DATAHUB, topic)))) {
      Lab.eventually(
          writer,
          () ->
              assertThat(Mirrors.rows(Service.DATAHUB, topic))
                  .isEqualTo(Alterations.mirrorAfter(0)));
      Job reading =
          new Job()
              .env("job.mode", "STREAMING")
              .env("checkpoint.interval", 1000)
              .env("job.retry.times", 0)
              .env("parallelism", 2)
              .flow(Lab.source(Service.DATAHUB, topic), store)
              .flow(Lab.source(Service.DATAHUB, topic), Block.recorder(recorded));
      try (Running reader = home.start(reading)) {
        Lab.eventually(
            reader,
            () ->
                assertThat(Mirrors.rows(Service.DYNAMODB, topic))
                    .isEqualTo(Alterations.mirrorAfter(0)));
        Files.delete(gates.resolve("1"));

        Lab.eventually(
            reader,
            () ->
                assertThat(Mirrors.rows(Service.DYNAMODB, topic))
                    .isEqualTo(Alterations.mirrorAfter(Alterations.LAST_STEP)));
        int records = Lab.SERVICES.get(Service.DATAHUB).dump(topic).size();
        Lab.eventually(reader, () -> assertThat(recorded.rows()).hasSize(records));
      }
    }
  }
}
