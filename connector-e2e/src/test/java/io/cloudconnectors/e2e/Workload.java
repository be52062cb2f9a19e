package io.cloudconnectors.e2e;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.RowKind;

/**
 * One job that uses every sink and every source. Each sink gets several changes of each key, each
 * source is recorded, and a topic that was resharded between changes is folded into a table.
 */
final class Workload {
  private static final int VERSIONS = 4;

  private final int keys;
  private final List<LedgerRow> stored;
  private final boolean rowKinds;
  private final Map<Service, String> targets = new EnumMap<>(Service.class);
  private final Map<Service, String> origins = new EnumMap<>(Service.class);
  private final Map<Service, Recording> recordings = new EnumMap<>(Service.class);
  private final String resharded = Lab.newLedger(Service.DATAHUB, "resharded", List.of());
  private final String folded = Lab.newLedger(Service.BIGTABLE, "folded", List.of());

  Workload(Engine engine, int rows) throws IOException {
    keys = rows / 2 / VERSIONS;
    stored = Ledgers.of(rows);
    // Spark carries no row kinds, and Flink none between named tables.
    rowKinds = engine.isZeta();
    for (Service service : Service.values()) {
      targets.put(service, Lab.newLedger(service, "target", List.of()));
      origins.put(service, Lab.newLedger(service, "origin", stored));
      recordings.put(service, Lab.newRecording());
    }
    StandIn dataHub = Lab.SERVICES.get(Service.DATAHUB);
    for (int version = 0; version < VERSIONS; version++) {
      dataHub.load(
          resharded, Ledgers.of(versions(VERSIONS)).subList(version * keys, (version + 1) * keys));
      dataHub.reshard(resharded, version);
    }
  }

  Job job() {
    return job(sink -> sink);
  }

  /** The job at parallelism 3, with more options for its sinks into tables. */
  Job job(UnaryOperator<Block> tableSink) {
    Job job = new Job().env("parallelism", 3);
    for (Service service : Service.values()) {
      // Users spell the plugin's name in any letter case.
      String plugin = service.plugin().toLowerCase(Locale.ROOT);
      Block sink = new Block(plugin, Lab.sink(service, targets.get(service)).options());
      job.flow(
          Block.generator(changes(service)).with("changelog", deletes(service)),
          service.isStore() ? tableSink.apply(sink) : sink);
      job.flow(Lab.source(service, origins.get(service)), Block.recorder(recordings.get(service)));
    }
    return job.flow(Lab.source(Service.DATAHUB, resharded), Lab.sink(Service.BIGTABLE, folded));
  }

  private boolean deletes(Service service) {
    return rowKinds && service.isStore();
  }

  /** About as many rows as a source has, given that a changelog's update is two. */
  private Rows changes(Service service) {
    return versions(deletes(service) ? VERSIONS + 1 : 2 * VERSIONS);
  }

  private Rows versions(int count) {
    return new Rows(Shape.LEDGER, (long) keys * count, keys);
  }

  /** Waits until every source and sink has moved rows. */
  void awaitUnderWay(Running client) {
    for (Service service : Service.values()) {
      Lab.eventually(
          client,
          () -> {
            assertThat(recordings.get(service).rows()).isNotEmpty();
            assertThat(Lab.SERVICES.get(service).ledger(targets.get(service))).isNotEmpty();
          });
    }
  }

  /** Guards a test against a fault that came too late to matter. */
  void assertUnfinished() throws IOException {
    for (Service service : Service.values()) {
      assertThat(recordings.get(service).rows().size()).as("%s", service).isLessThan(stored.size());
      assertThat(
              Lab.SERVICES.get(service).ledger(targets.get(service)).stream()
                  .filter(row -> row.version() == changes(service).count() / keys - 1)
                  .count())
          .as("%s", service)
          .isLessThan(keys * 4 / 5);
    }
  }

  void assertWritten() {
    for (Service service : Service.values()) {
      Rows changes = changes(service);
      Set<String> deleted =
          LongStream.range(0, changes.count())
              .filter(number -> deletes(service) && changes.kind(number) == RowKind.DELETE)
              .mapToObj(number -> Rows.id(number % changes.keys()))
              .collect(toSet());
      Ledgers.assertHolds(
          service,
          targets.get(service),
          Ledgers.of(changes).stream().filter(row -> !deleted.contains(row.id())).toList());
    }
    Ledgers.assertHolds(Service.BIGTABLE, folded, Ledgers.of(versions(VERSIONS)));
  }

  void assertReadOnce() throws IOException {
    for (Service service : Service.values()) {
      assertRead(service, read(service));
    }
  }

  /** After a failover the recorder keeps what came after the checkpoint, and gets it again. */
  void assertReadAtLeastOnce() throws IOException {
    for (Service service : Service.values()) {
      assertRead(service, read(service).stream().distinct().toList());
    }
  }

  List<LedgerRow> read(Service service) throws IOException {
    return Ledgers.of(recordings.get(service));
  }

  private void assertRead(Service service, List<LedgerRow> rows) {
    Ledgers.assertEqual("the read of " + service, Ledgers.byKey(rows), Ledgers.byKey(stored));
  }
}
