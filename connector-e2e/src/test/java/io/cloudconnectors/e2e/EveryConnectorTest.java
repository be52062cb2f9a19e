package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the packaged jars must do, together in one home, on every engine. */
@ExtendWith(Lab.class)
class EveryConnectorTest {
  /** Spark plans the read once in each partition, so here each row's single reader is at stake. */
  @ParameterizedTest
  @EnumSource
  void rowsReachTheirTablesInKeyOrderAndAreReadOnceThroughFaults(Engine engine) throws Exception {
    Workload workload = new Workload(engine, 2000);
    Lab.inject(Faults.rough(7).withPartialRate(0.2));

    // SeaTunnel 2.3.4 needs the parallelism repeated to share a rate limit.
    Job job = workload.job(sink -> sink.with("max_rows_per_second", 3000).with("parallelism", 3));
    Lab.home(engine).run(job.env("job.retry.times", 0)).orThrow();

    workload.assertWritten();
    workload.assertReadOnce();
    for (Service service : Service.values()) {
      assertThat(Lab.SERVICES.get(service).traffic().faulted()).isPositive();
    }
  }

  /** Zeta deals rows to replicas at random, unless the sink names a field to deal by. */
  @Tag("all-engines")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "ZETA.*")
  void eachOfSeveralTablesGetsItsOwnRowsInKeyOrderThroughReplicas(Engine engine) throws Exception {
    // So few keys that each one's changes are in several replicas' queues at once.
    Rows changes = new Rows(Shape.LEDGER, 6000, 60);
    Map<String, List<LedgerRow>> stored =
        Map.of(
            Lab.newTable("few"), Ledgers.of(50).subList(0, 10),
            Lab.newTable("many"), Ledgers.of(50).subList(10, 50));
    String changed = Lab.newTable("changed");
    Job job = new Job().env("parallelism", 3);
    for (Service service : Service.values()) {
      stored.forEach((table, rows) -> {
        Lab.SERVICES.get(service).createLedger(table);
        Lab.SERVICES.get(service).load(table, rows);
      });
      Block sink = Lab.sink(service, "${table}_out").with("multi_table_sink_replica", 3);
      job.flow(Lab.sources(service, List.copyOf(stored.keySet())), sink);
      job.flow(Block.generator(changes).with("tables", List.of(changed)), sink);
    }

    Lab.home(engine).run(job).orThrow();

    Map<String, List<LedgerRow>> expected = new HashMap<>(stored);
    expected.put(changed, Ledgers.of(changes));
    for (Service service : Service.values()) {
      expected.forEach((table, rows) -> Ledgers.assertHolds(service, table + "_out", rows));
    }
  }
}
