package io.cloudconnectors.bench.bigtable;

import static io.cloudconnectors.bench.Contender.reading;
import static io.cloudconnectors.bench.Contender.writing;

import io.cloudconnectors.bench.Contender;
import io.cloudconnectors.bench.Race;
import io.cloudconnectors.bench.Suite;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Service;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writing to, scanning and copying Bigtable. */
public final class BigtableSuite implements Suite {
  /** The direct runner keeps whole bundles in memory. */
  private static final long BEAM_ROWS = 400_000;

  @Override
  public List<Race> races() {
    return List.of(
        new Race("Bigtable", Race.Direction.WRITE, 4_000_000, BigtableServer::expecting, writers()),
        new Race("Bigtable", Race.Direction.READ, 8_000_000, BigtableServer::holding, readers()),
        new Race(
            "Bigtable", Race.Direction.COPY, 2_000_000, BigtableServer::copying, Modes.copies()),
        // A stream's rows are cells, which make whole records in each shape.
        new Race(
            "Bigtable",
            Race.Direction.STREAM,
            16 * 9 * 99 * 1000,
            BigtableServer::streaming,
            Modes.followers()));
  }

  private static List<Contender> writers() {
    return List.of(
        Contender.ours(Service.BIGTABLE, trial -> writing(trial, table(trial))),
        Contender.program("Google's Batcher", BatcherWrite.class),
        Contender.program("Beam's BigtableIO", BeamWrite.class).withMaxRows(BEAM_ROWS),
        Contender.program("One synchronous batch of 100", SynchronousWrite.class)
            .withMaxRows(50_000),
        Contender.verify(
            Service.BIGTABLE, trial -> table(trial).with("table", BigtableServer.FILLED)),
        Modes.textWriter(),
        Contender.ceiling());
  }

  private static List<Contender> readers() {
    return Stream.concat(
            Stream.of(
                Contender.ours(Service.BIGTABLE, trial -> reading(trial, source(trial))),
                Contender.program("Google's readRows", ReadRowsScan.class),
                Contender.program("Google's RowAdapter", RowAdapterScan.class),
                Contender.program("Beam's BigtableIO", BeamScan.class).withMaxRows(BEAM_ROWS)),
            Modes.readers().stream())
        .toList();
  }

  static Block source(Trial trial) {
    return table(trial)
        .withColumns(
            trial.rows().shape().rowType(),
            name -> name.equals("id") ? name : Cells.FAMILY + ":" + name);
  }

  static Block table(Trial trial) {
    return new Block(
        Service.BIGTABLE.plugin(),
        Map.of(
            "emulator_host",
            "127.0.0.1:" + trial.port(),
            "project_id",
            "bench",
            "instance_id",
            "bench",
            "table",
            BigtableServer.TABLE,
            "rowkey_column",
            List.of("id")));
  }
}
