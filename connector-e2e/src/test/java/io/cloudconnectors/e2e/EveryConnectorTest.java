package io.cloudconnectors.e2e;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Service.Trait;
import io.cloudconnectors.testkit.RecordedRow;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every connector's packaged jar must do on every engine. */
@ExtendWith(Lab.class)
class EveryConnectorTest {
  private static final Rows CHANGES = new Rows(Shape.LEDGER, 4000, 500);
  private static final Rows STORED = new Rows(Shape.LEDGER, 1000);

  @ParameterizedTest
  @MethodSource(Lab.ENGINES_AND_SERVICES)
  void rowsReachTheirTablesInKeyOrderAndAreReadOnceThroughFaults(Engine engine, Service service)
      throws Exception {
    StandIn standIn = Lab.SERVICES.get(service);
    List<String> tables = List.of(Lab.newTable("orders"), Lab.newTable("users"));
    tables.forEach(table -> standIn.createLedger(table + "_out"));
    // Users spell the plugin's name in any letter case.
    String plugin = service.plugin().toLowerCase(Locale.ROOT);
    Job job =
        new Job()
            .env("parallelism", 3)
            .flow(
                Block.generator(CHANGES)
                    .with("tables", tables)
                    .with("changelog", service.has(Trait.KEYED)),
                new Block(plugin, standIn.sinkOptions("${table}_out")));
    Recording read = new Recording(Project.scratch("read"));
    if (service.has(Trait.SOURCE)) {
      String table = Lab.newTable("stored");
      standIn.createLedger(table);
      standIn.load(table, ledger(STORED, numbers(STORED)));
      job.flow(new Block(plugin, standIn.sourceOptions(table)), Block.recorder(read));
    }
    standIn.inject(Faults.rough(7).withPartialRate(0.2));

    Lab.home(engine).run(job).orThrow();

    assertThat(standIn.traffic().faulted()).isPositive();
    for (String table : tables) {
      assertThat(byKey(standIn.ledger(table + "_out"))).isEqualTo(byKey(expected(service)));
    }
    if (service.has(Trait.SOURCE)) {
      assertThat(read.rows().stream().map(RecordedRow::values))
          .containsExactlyInAnyOrderElementsOf(
              numbers(STORED).mapToObj(n -> RecordedRow.of(STORED.row(n)).values()).toList());
    }
  }

  @ParameterizedTest
  @MethodSource(Lab.ENGINES_AND_SERVICES)
  void aRejectedLastRowFailsTheJob(Engine engine, Service service) throws Exception {
    StandIn standIn = Lab.SERVICES.get(service);
    String table = Lab.newTable("poisoned");
    standIn.createLedger(table);
    standIn.inject(Faults.NONE.withPoisonId(Rows.id(STORED.count() - 1)));
    Job job =
        new Job()
            .env("job.retry.times", 0)
            .flow(Block.generator(STORED), new Block(service.plugin(), standIn.sinkOptions(table)));

    Outcome outcome = Lab.home(engine).run(job);

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.toString()).contains("ConnectorException", table);
    assertThat(standIn.traffic().calls()).isPositive();
  }

  /** A log keeps every change; a table keeps each key's last, unless that is a delete. */
  private static List<LedgerRow> expected(Service service) {
    if (!service.has(Trait.KEYED)) {
      return ledger(CHANGES, numbers(CHANGES));
    }
    LongStream last = numbers(CHANGES).skip(CHANGES.count() - CHANGES.keys());
    return ledger(CHANGES, last.filter(number -> CHANGES.kind(number) != RowKind.DELETE));
  }

  /** Each key's history, less the repeats that delivery at least once allows. */
  private static Map<String, List<LedgerRow>> byKey(List<LedgerRow> rows) {
    return rows.stream().distinct().collect(groupingBy(LedgerRow::id));
  }

  private static LongStream numbers(Rows rows) {
    return LongStream.range(0, rows.count());
  }

  private static List<LedgerRow> ledger(Rows rows, LongStream numbers) {
    return numbers
        .mapToObj(rows::row)
        .map(SeaTunnelRow::getFields)
        .map(row -> new LedgerRow((String) row[0], (Long) row[1], (String) row[2]))
        .toList();
  }
}
