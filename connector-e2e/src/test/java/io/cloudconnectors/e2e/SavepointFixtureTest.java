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
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whole Zeta savepoints, which the jars of each format version took of a job with every source and
 * every sink. They are never made anew, because users hold such savepoints.
 */
@ExtendWith(Lab.class)
class SavepointFixtureTest {
  private static final List<LedgerRow> ROWS = Ledgers.of(4000);

  @ParameterizedTest
  @CsvSource({
    "format-1, saved_origin, saved_target",
    "format-2, second_origin, second_target",
    "format-3, third_origin, third_target",
    "format-4, fourth_origin, fourth_target",
    "format-5, fifth_origin, fifth_target"
  })
  void aSavepointYieldsExactlyTheRowsThatWereNotYetStored(
      String format, String origin, String target) throws Exception {
    Path fixture = Path.of("src/test/resources/savepoints", format).toAbsolutePath();
    Home home = Lab.home(Engine.ZETA_2_3_8);
    Job job =
        new Job().env("parallelism", 2).env("checkpoint.interval", 1000).env("job.retry.times", 0);
    Service[] services = Service.values();
    for (Service service : services) {
      Lab.SERVICES.get(service).createLedger(origin);
      Lab.SERVICES.get(service).load(origin, ROWS);
      Lab.SERVICES.get(service).createLedger(target);
      job.flow(Lab.source(service, origin), Lab.sink(service, target));
    }
    if (!Files.exists(fixture)) {
      record(home, job.env("read_limit.rows_per_second", 60), target, fixture);
      throw new AssertionError("There was no fixture yet; commit " + fixture);
    }

    home.resume(job, Project.list(fixture, "[0-9]*").get(0)).orThrow();

    for (Service service : services) {
      BitSet stored =
          BitSet.valueOf(
              Base64.getDecoder().decode(Files.readString(storedRows(fixture, service))));
      assertThat(stored.cardinality()).isBetween(1, ROWS.size() - 1);
      List<LedgerRow> rest =
          IntStream.range(0, ROWS.size())
              .filter(row -> !stored.get(row))
              .mapToObj(ROWS::get)
              .toList();
      Ledgers.assertEqual(
          service.name(),
          Ledgers.byKey(Lab.SERVICES.get(service).ledger(target)),
          Ledgers.byKey(rest));
    }
  }

  /** The file has a bit, in Base64, for each row that the target held at the savepoint. */
  private static Path storedRows(Path fixture, Service service) {
    return fixture.resolve(service.plugin() + ".txt");
  }

  private static void record(Home home, Job job, String target, Path fixture) throws Exception {
    try (ZetaCluster cluster = (ZetaCluster) Cluster.start(home, Map.of(), 1)) {
      Cluster.Submitted running = cluster.submit(home.save(job));
      for (Service service : Service.values()) {
        Lab.eventually(
            running.client(),
            () -> assertThat(Lab.SERVICES.get(service).ledger(target)).isNotEmpty());
      }
      cluster.export(cluster.stop(running), fixture);
    }
    for (Service service : Service.values()) {
      BitSet stored = new BitSet();
      Lab.SERVICES.get(service).ledger(target).forEach(row -> stored.set(ROWS.indexOf(row)));
      Files.writeString(
          storedRows(fixture, service), Base64.getEncoder().encodeToString(stored.toByteArray()));
    }
  }
}
