package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A whole Zeta savepoint, which the jars of format version 1 took of a job with every source and
 * every sink. It is never made anew, because users hold such savepoints.
 */
@ExtendWith(Lab.class)
class SavepointFixtureTest {
  private static final Path FIXTURE =
      Path.of("src/test/resources/savepoints/format-1").toAbsolutePath();
  private static final List<LedgerRow> ROWS = Ledgers.of(4000);
  private static final String ORIGIN = "saved_origin";
  private static final String TARGET = "saved_target";

  @Test
  void aFormat1SavepointYieldsExactlyTheRowsThatWereNotYetStored() throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    Job job =
        new Job().env("parallelism", 2).env("checkpoint.interval", 1000).env("job.retry.times", 0);
    Service[] services = Service.values();
    for (Service service : services) {
      Lab.SERVICES.get(service).createLedger(ORIGIN);
      Lab.SERVICES.get(service).load(ORIGIN, ROWS);
      Lab.SERVICES.get(service).createLedger(TARGET);
      job.flow(Lab.source(service, ORIGIN), Lab.sink(service, TARGET));
    }
    if (!Files.exists(FIXTURE)) {
      record(home, job.env("read_limit.rows_per_second", 60));
      throw new AssertionError("There was no fixture yet; commit " + FIXTURE);
    }

    home.resume(job, Project.list(FIXTURE, "[0-9]*").get(0)).orThrow();

    for (Service service : services) {
      BitSet stored =
          BitSet.valueOf(Base64.getDecoder().decode(Files.readString(storedRows(service))));
      assertThat(stored.cardinality()).isBetween(1, ROWS.size() - 1);
      List<LedgerRow> rest =
          IntStream.range(0, ROWS.size())
              .filter(row -> !stored.get(row))
              .mapToObj(ROWS::get)
              .toList();
      Ledgers.assertEqual(
          service.name(),
          Ledgers.byKey(Lab.SERVICES.get(service).ledger(TARGET)),
          Ledgers.byKey(rest));
    }
  }

  /** The file has a bit, in Base64, for each row that the target held at the savepoint. */
  private static Path storedRows(Service service) {
    return FIXTURE.resolve(service.plugin() + ".txt");
  }

  private static void record(Home home, Job job) throws Exception {
    try (ZetaCluster cluster = (ZetaCluster) Cluster.start(home, Map.of(), 1)) {
      Cluster.Submitted running = cluster.submit(home.save(job));
      for (Service service : Service.values()) {
        Lab.eventually(
            running.client(),
            () -> assertThat(Lab.SERVICES.get(service).ledger(TARGET)).isNotEmpty());
      }
      cluster.export(cluster.stop(running), FIXTURE);
    }
    for (Service service : Service.values()) {
      BitSet stored = new BitSet();
      Lab.SERVICES.get(service).ledger(TARGET).forEach(row -> stored.set(ROWS.indexOf(row)));
      Files.writeString(
          storedRows(service), Base64.getEncoder().encodeToString(stored.toByteArray()));
    }
  }
}
