package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Cluster.Submitted;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** A live table is mirrored while its shards split and workers are killed. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@ExtendWith(Lab.class)
class MirrorTest {
  private static final Path EXAMPLE =
      Project.EXAMPLES.resolve("streaming/dynamodb-to-bigtable.conf");
  private static final String TABLE = "accounts";
  private static final int KEYS = 2000;

  /** Replies are cut here many times a second, and by default each would delay a checkpoint. */
  private static final String LATE_WRITE_MS = "late_write_ms";

  private static Path example() throws IOException {
    String job =
        Files.readString(EXAMPLE)
            .replace("GoogleBigtable {", "GoogleBigtable { " + LATE_WRITE_MS + " = 50");
    return Files.writeString(Project.scratch("mirror").resolve("job.conf"), job);
  }

  @Test
  void aTableItsBigtableMirrorAndItsCopyThroughDataHubEndEqualOnZeta() throws Throwable {
    Lab.despiteLostTasks(MirrorTest::mirrorOnZeta);
  }

  private static void mirrorOnZeta() throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    // The example names its tables, so each test has services of its own.
    try (LocalServices services = new LocalServices();
        Cluster cluster = Cluster.start(home, services.environment(), 2);
        Churn churn = new Churn(services, Service.DYNAMODB)) {
      StandIn dynamoDb = services.get(Service.DYNAMODB);
      StandIn dataHub = services.get(Service.DATAHUB);
      Job relay =
          new Job()
              .env("job.mode", "STREAMING")
              .env("parallelism", 3)
              .env("checkpoint.interval", 2000)
              .flow(
                  new Block(dynamoDb.plugin(), dynamoDb.sourceOptions(TABLE))
                      .with("read_mode", "snapshot_and_stream"),
                  new Block(dataHub.plugin(), dataHub.sinkOptions(TABLE)).with(LATE_WRITE_MS, 50))
              .flow(
                  new Block(dataHub.plugin(), dataHub.sourceOptions(TABLE)),
                  new Block(dynamoDb.plugin(), dynamoDb.sinkOptions("copy"))
                      .with(LATE_WRITE_MS, 50));
      List<Submitted> jobs = List.of(cluster.submit(example()), cluster.submit(home.save(relay)));

      killInMidStream(cluster, jobs, churn, 1);

      awaitEqual(jobs.get(0), dynamoDb, services.get(Service.BIGTABLE), TABLE);
      awaitEqual(jobs.get(1), dynamoDb, dynamoDb, "copy");
    }
  }

  @Test
  @Tag("all-engines")
  void aTableAndItsBigtableMirrorEndEqualOnFlink() throws Exception {
    try (LocalServices services = new LocalServices();
        Cluster cluster = Cluster.start(Lab.home(Engine.FLINK_1_18), services.environment(), 2);
        Churn churn = new Churn(services, Service.DYNAMODB)) {
      Submitted job = cluster.submit(example());

      // Both in turn, since Flink may put all tasks on one.
      killInMidStream(cluster, List.of(job), churn, 2);

      awaitEqual(job, services.get(Service.DYNAMODB), services.get(Service.BIGTABLE), TABLE);
    }
  }

  @Test
  @Tag("all-engines")
  void aChangeStreamAndAnExportWithItsStreamGiveMirrorsThatVerifyOnZeta() throws Throwable {
    Lab.despiteLostTasks(() -> mirrorAndVerify(Engine.ZETA_2_3_8, 1));
  }

  @Test
  @Tag("all-engines")
  void aChangeStreamAndAnExportWithItsStreamGiveMirrorsThatVerifyOnFlink() throws Exception {
    mirrorAndVerify(Engine.FLINK_1_18, 2);
  }

  private static void mirrorAndVerify(Engine engine, int kills) throws Exception {
    Home home = Lab.home(engine);
    try (LocalServices services = new LocalServices();
        Cluster cluster = Cluster.start(home, services.environment(), 2);
        Churn churn = new Churn(services, Service.DYNAMODB, Service.BIGTABLE)) {
      Block items =
          new Block(Service.DYNAMODB.plugin(), services.get(Service.DYNAMODB).connection())
              .with("table", TABLE)
              .with("item_column", "item");
      Block cells =
          new Block(Service.BIGTABLE.plugin(), services.get(Service.BIGTABLE).connection())
              .with("table", TABLE)
              .with("cell_mode", true);
      List<Submitted> jobs = new ArrayList<>();
      for (Block source :
          List.of(
              items.with("read_mode", "export_and_stream").with("export_bucket", "exports"),
              cells.with("read_mode", "snapshot_and_stream"))) {
        Block sink =
            (jobs.isEmpty() ? items : cells).with("table", "mirror").with(LATE_WRITE_MS, 50);
        jobs.add(
            cluster.submit(
                home.save(
                    new Job()
                        .env("job.mode", "STREAMING")
                        .env("parallelism", 2)
                        .env("checkpoint.interval", 2000)
                        .onlyFlow(source, sink))));
      }
      killInMidStream(cluster, jobs, churn, kills);
      awaitEqual(
          jobs.get(0), services.get(Service.DYNAMODB), services.get(Service.DYNAMODB), "mirror");
      awaitEqual(
          jobs.get(1), services.get(Service.BIGTABLE), services.get(Service.BIGTABLE), "mirror");
      Job verify = new Job();
      Stream.of(items, cells)
          .forEach(origin ->
              verify.flow(origin, origin.with("table", "mirror").with("sink_mode", "verify")));
      assertThat(home.run(verify).orThrow().log().lines())
          .filteredOn(line -> line.contains("0 missing and 0 different; 0 only in the table"))
          .hasSize(2);
    }
  }

  private static void killInMidStream(Cluster cluster, List<Submitted> jobs, Churn churn, int kills)
      throws Exception {
    for (int round = 0; round < kills + 2; round++) {
      churn.reshard(round);
      for (Submitted job : jobs) {
        cluster.awaitCheckpoint(job);
      }
      if (round > 0 && round <= kills) {
        cluster.worker().close();
        cluster.replaceWorker();
      }
    }
    churn.close();
  }

  private static void awaitEqual(Submitted job, StandIn origin, StandIn mirror, String table) {
    List<LedgerRow> rows = origin.ledger(TABLE);
    assertThat(rows).hasSizeBetween(1, KEYS - 1).anyMatch(row -> row.version() > 0);
    Lab.eventually(
        job.client(),
        () -> Ledgers.assertEqual(table, Ledgers.byKey(mirror.ledger(table)), Ledgers.byKey(rows)));
  }

  /** Fills the table, and then puts and deletes at random until it is closed. */
  private static final class Churn implements AutoCloseable {
    private final List<StandIn> stores;
    private final StandIn dataHub;
    private final CompletableFuture<Void> writer;
    private volatile boolean closed;

    Churn(LocalServices services, Service... changing) {
      stores = Stream.of(changing).map(services::get).toList();
      dataHub = services.get(Service.DATAHUB);
      for (StandIn store : stores) {
        store.createLedger(TABLE);
        store.load(TABLE, Ledgers.of(KEYS));
        store.enableStream(TABLE);
      }
      dataHub.createLedger(TABLE);
      for (Service service : Service.values()) {
        services.get(service).inject(Faults.rough(21));
      }
      writer = CompletableFuture.runAsync(this::write);
    }

    private void write() {
      Random random = new Random(22);
      for (int round = 1; !closed; round++) {
        long version = round;
        // Half of the keys never change, so only the snapshot can bring them.
        List<String> ids =
            random.ints(0, KEYS / 2).distinct().limit(12).mapToObj(Rows::id).toList();
        for (StandIn store : stores) {
          store.load(
              TABLE, ids.stream().skip(3).map(id -> new LedgerRow(id, version, "live")).toList());
          store.delete(TABLE, ids.subList(0, 3));
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }

    void reshard(int seed) {
      stores.forEach(store -> store.reshard(TABLE, seed));
      dataHub.reshard(TABLE, seed);
    }

    @Override
    public void close() {
      closed = true;
      writer.join();
    }
  }
}
