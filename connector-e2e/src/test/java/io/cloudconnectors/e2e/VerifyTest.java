package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One job file goes from a dry run to a verified copy, with one option changed. */
@ExtendWith(Lab.class)
class VerifyTest {
  private static final List<LedgerRow> ROWS = Ledgers.of(600);

  private static Job job(
      String origin, String table, String mode, Path reports, Service... services) {
    Job job = new Job().env("parallelism", 2).env("job.retry.interval.seconds", 1);
    for (Service service : services) {
      Block sink = Lab.sink(service, table).with("sink_mode", mode);
      job.flow(
          Lab.source(Service.DATAHUB, origin),
          service.isStore()
              ? sink.with("recheck_after_ms", 200).with("report_path", reports.toString())
              : sink);
    }
    return job;
  }

  @Test
  void onZeta() throws Exception {
    aDamagedCopyFailsUntilItIsRepaired(Engine.ZETA_2_3_8);
  }

  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(names = {"ZETA_2_3_4", "ZETA_2_3_13", "FLINK_1_18", "SPARK_3_4"})
  void aDamagedCopyFailsUntilItIsRepaired(Engine engine) throws Exception {
    Home home = Lab.home(engine);
    Path reports = Project.scratch("reports");
    String origin = Lab.newLedger(Service.DATAHUB, "origin", ROWS);
    String table = Lab.newTable("copy");
    assertThat(
            summaries(
                home.run(job(origin, table, "dry_run", reports, Service.values())).orThrow(),
                "a dry run encoded 600 rows"))
        .isEqualTo(3);
    for (Service service : Service.values()) {
      assertThat(Lab.SERVICES.get(service).tables()).doesNotContain(table);
    }
    Service[] stores = {Service.DYNAMODB, Service.BIGTABLE};
    for (Service store : stores) {
      Lab.SERVICES.get(store).createLedger(table);
      Lab.SERVICES.get(store).load(table, ROWS.subList(2, ROWS.size()));
      Lab.SERVICES.get(store).load(table, List.of(new LedgerRow(ROWS.get(0).id(), 7, "damaged")));
    }
    Outcome failed = home.run(job(origin, table, "verify", reports, stores[engine.ordinal() % 2]));
    assertThat(failed.succeeded()).isFalse();
    assertThat(failed.log())
        .containsPattern("CLOUD-04.*of 600 rows, 1 missing and 1 different; 0 only in the table");
    // Zeta starts a failed job again, which must not compare everything anew.
    assertThat(summaries(failed, "compared")).isOne();
    assertThat(Project.list(reports, "*.jsonl")).isNotEmpty();
    assertThat(
            summaries(
                home.run(job(origin, table, "repair", reports, stores)).orThrow(),
                "Wrote 2 rows to repair"))
        .isEqualTo(2);
    assertThat(
            summaries(
                home.run(job(origin, table, "verify", reports, stores)).orThrow(),
                "Verified: of 600 rows"))
        .isEqualTo(2);
  }

  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(names = {"ZETA_2_3_8", "ZETA_2_3_13"})
  void onlyTheJobThatWritesMovesASubscription(Engine engine) throws Exception {
    String origin = Lab.newLedger(Service.DATAHUB, "origin", ROWS);
    Block source =
        Lab.source(Service.DATAHUB, origin)
            .with("start_mode", "subscription")
            .with("subscription_id", Lab.SERVICES.get(Service.DATAHUB).subscribe(origin));
    String table = Lab.newTable("copy");

    for (String mode : List.of("dry_run", "write")) {
      Lab.home(engine)
          .run(
              new Job()
                  .env("checkpoint.interval", 10_000)
                  .flow(source, Lab.sink(Service.BIGTABLE, table).with("sink_mode", mode)))
          .orThrow();
    }

    Ledgers.assertHolds(Service.BIGTABLE, table, ROWS);
    assertThat(
            Lab.home(engine)
                .run(
                    new Job()
                        .flow(
                            source, Lab.sink(Service.BIGTABLE, table).with("sink_mode", "dry_run")))
                .orThrow()
                .log())
        .contains("a dry run encoded 0 rows");
  }

  private static long summaries(Outcome outcome, String text) {
    return outcome.log().lines().filter(line -> line.contains(text)).count();
  }

  /** The default options let Zeta restart the job, and each task is on a worker of its own. */
  @Tag("all-engines")
  @Test
  void theWorkersOfAClusterComeToOneVerdict() throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    String origin = Lab.newLedger(Service.DATAHUB, "origin", ROWS);
    String table = Lab.newLedger(Service.BIGTABLE, "copy", Ledgers.of(ROWS.size() + 3));
    try (Cluster cluster = Cluster.start(home, Map.of(), 2)) {
      Outcome outcome =
          cluster
              .submit(
                  home.save(
                      job(origin, table, "verify", Project.scratch("reports"), Service.BIGTABLE)
                          .env("parallelism", 4)
                          .env("checkpoint.interval", 500)))
              .client()
              .finish();
      assertThat(outcome.log())
          .contains("of 600 rows, 0 missing and 0 different; at least 3 only in the table");
    }
  }

  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(names = {"ZETA_2_3_8", "ZETA_2_3_13"})
  void deadLettersCountAsFailedAndAreReplayed(Engine engine) throws Exception {
    Home home = Lab.home(engine);
    Path letters = Project.scratch("letters");
    String table = Lab.newLedger(Service.DYNAMODB, "target", List.of());
    Lab.SERVICES.get(Service.DYNAMODB).inject(Faults.NONE.withPoisonId(ROWS.get(3).id()));
    Block sink =
        Lab.sink(Service.DYNAMODB, table)
            .with("on_bad_row", "dead_letter")
            .with("dead_letter_path", letters.toString());
    assertThat(
            home.run(new Job().flow(Block.generator(new Rows(Shape.LEDGER, 10)), sink))
                .orThrow()
                .log())
        .containsPattern("Total Failed Count\\s*:\\s*1\\b")
        .contains("wrote 9 rows", "1 bad row, in " + letters);
    Lab.inject(Faults.NONE);
    home.run(
            new Job()
                .flow(
                    new Block(Service.DYNAMODB.plugin(), Map.of("replay_path", letters.toString())),
                    sink))
        .orThrow();
    Ledgers.assertHolds(Service.DYNAMODB, table, ROWS.subList(0, 10));
  }
}
