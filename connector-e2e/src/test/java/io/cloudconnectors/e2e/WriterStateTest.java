package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Cluster.Submitted;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the writers keep in a checkpoint comes back on the real engines. */
@Tag("all-engines")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@ExtendWith(Lab.class)
class WriterStateTest {

  private static Job streaming(int parallelism) {
    return new Job()
        .env("job.mode", "STREAMING")
        .env("checkpoint.interval", 500)
        .env("parallelism", parallelism);
  }

  @ParameterizedTest
  @EnumSource(names = {"ZETA_2_3_8", "FLINK_1_18"})
  void theFirstHalfOfAnUpdateWaitsInTheSavepoint(Engine engine) throws Exception {
    // Four keys are inserted and the first is deleted. The second task then gets half an update.
    Block source =
        Block.generator(new Rows(Shape.LEDGER, 6, 4))
            .with("changelog", true)
            .with("ends_inside_update", true)
            .with("endless", true);
    List<LedgerRow> kept = Ledgers.of(4).subList(1, 4);
    String table = Lab.newLedger(Service.DYNAMODB, "mirror", List.of());
    Block sink = Lab.sink(Service.DYNAMODB, table);
    StandIn dynamoDb = Lab.SERVICES.get(Service.DYNAMODB);
    Home home = Lab.home(engine);
    try (Cluster cluster = Cluster.start(home, Map.of(), 1)) {
      Submitted job = cluster.submit(home.save(streaming(4).onlyFlow(source, sink)));
      for (int i = 0; i < 4; i++) {
        cluster.awaitCheckpoint(job);
      }
      String savepoint = cluster.stop(job);
      assertThat(dynamoDb.ledger(table)).containsExactlyInAnyOrderElementsOf(kept);

      Running rescaled = cluster.resume(home.save(streaming(1).onlyFlow(source, sink)), savepoint);
      if (engine.isZeta()) {
        // The half was with a writer that is gone, whose state Zeta does not pass on.
        Lab.eventually(
            rescaled,
            () ->
                assertThat(dynamoDb.ledger(table))
                    .containsExactlyInAnyOrderElementsOf(kept.subList(1, 3)));
      } else {
        cluster.worker().awaitLog("(between the halves of an update; restore at parallelism 4)");
        assertThat(dynamoDb.ledger(table)).containsExactlyInAnyOrderElementsOf(kept);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ZETA_2_3_8", "FLINK_1_18"})
  void writersThatAHigherParallelismAddsKeepAnExtendedTopicsRoutes(Engine engine) throws Exception {
    StandIn dataHub = Lab.SERVICES.get(Service.DATAHUB);
    List<LedgerRow> changes = Ledgers.of(new Rows(Shape.LEDGER, 400, 200));
    String origin = Lab.newLedger(Service.DATAHUB, "origin", changes.subList(0, 200));
    String extending = Lab.newTable("extending");
    dataHub.createExtendingLedger(extending);
    Block source = Lab.source(Service.DATAHUB, origin);
    Block sink = Lab.sink(Service.DATAHUB, extending);
    Home home = Lab.home(engine);
    try (Cluster cluster = Cluster.start(home, Map.of(), 1)) {
      Submitted job = cluster.submit(home.save(streaming(1).onlyFlow(source, sink)));
      Lab.eventually(job.client(), () -> assertThat(dataHub.ledger(extending)).hasSize(200));
      String savepoint = cluster.stop(job);
      dataHub.reshard(extending, 0);
      // Only the children of these shards are dealt out anew on Flink.
      for (int seed = 0; seed < 3; seed++) {
        dataHub.reshard(origin, seed);
      }
      dataHub.load(origin, changes.subList(200, 400));

      Running rescaled = cluster.resume(home.save(streaming(3).onlyFlow(source, sink)), savepoint);
      Lab.eventually(rescaled, () -> assertThat(dataHub.ledger(extending)).hasSize(400));
    }
    // The ledger lists the shards one after another, so a key that has moved can come out of order.
    Ledgers.assertHolds(Service.DATAHUB, extending, changes);
  }
}
