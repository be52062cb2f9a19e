package io.cloudconnectors.bench.bigtable;

import static io.cloudconnectors.bench.Contender.reading;
import static io.cloudconnectors.bench.Contender.writing;
import static io.cloudconnectors.bench.bigtable.BigtableSuite.source;
import static io.cloudconnectors.bench.bigtable.BigtableSuite.table;

import io.cloudconnectors.bench.Contender;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.e2e.Job;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Service;
import io.cloudconnectors.testkit.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** The connector's other ways to read and write, to be held against the plain ones. */
final class Modes {
  /** The server keeps another copy of the rows for these. */
  private static final long TEXT_ROWS = 2_000_000;

  private static final Map<SeaTunnelRowType, Cells> CODECS = new HashMap<>();

  private Modes() {}

  static Contender textWriter() {
    return mode("text cells", trial -> writing(trial, asText(table(trial))));
  }

  static List<Contender> readers() {
    return List.of(
        mode("prefixes, regex and view", trial -> reading(trial, selected(trial))),
        mode("text cells", trial -> reading(trial, asText(source(trial)))).withMaxRows(TEXT_ROWS),
        mode("family as a map", trial -> reading(trial, asMap(trial))).withReadAs(Modes::map),
        mode(
                "cell mode, in cells",
                trial -> reading(trial, byCell(trial).with("table", BigtableServer.CELLS)))
            .withReadAs((type, row) -> CellTable.cell(codec(type), row)));
  }

  /** Maps and cells are written as the source gives them, so these go from table to table. */
  static List<Contender> copies() {
    return List.of(
        Contender.ours(Service.BIGTABLE, trial -> new Job().flow(source(trial), table(trial))),
        mode(
            "family as a map",
            trial ->
                new Job()
                    .flow(asMap(trial), table(trial).with("map_columns", List.of(Cells.FAMILY)))),
        mode(
            "cell mode",
            trial ->
                new Job().flow(byCell(trial), byCell(trial).with("table", BigtableServer.CELLS))));
  }

  static List<Contender> followers() {
    BiFunction<SeaTunnelRowType, SeaTunnelRow, Object[]> changes =
        (type, row) -> ChangeLog.change(codec(type), row);
    return List.of(
        Contender.ours(
                Service.BIGTABLE,
                trial ->
                    reading(trial, byCell(trial).with("read_mode", "stream"))
                        .env("job.mode", "STREAMING")
                        .env("checkpoint.interval", 2000)
                        .env("job.retry.times", 0))
            .withEnding(ChangeLog.ENDING)
            .withReadAs(changes),
        Contender.program("Google's client, a thread a partition", ClientStream.class)
            .withReadAs(changes));
  }

  private static Contender mode(String name, Contender.Jobs jobs) {
    return Contender.mode("Mode: " + name, Service.BIGTABLE, jobs);
  }

  /** Every key has one of the prefixes, and the server lets all pass the pattern. */
  private static Block selected(Trial trial) {
    List<String> prefixes =
        LongStream.rangeClosed(0, trial.rows().count() / 100_000)
            .mapToObj(n -> Rows.id(n * 100_000).substring(0, 5))
            .toList();
    return source(trial)
        .with("rowkey_prefixes", prefixes)
        .with("rowkey_regex", "k.*")
        .with("authorized_view_id", "all");
  }

  private static Block asText(Block block) {
    return block.with("table", BigtableServer.TEXT).with("cell_encoding", "text");
  }

  private static Block asMap(Trial trial) {
    List<Map<String, String>> columns =
        List.of(
            Map.of("name", "id", "type", "string"),
            Map.of("name", Cells.FAMILY, "type", "map<string, bytes>"));
    return table(trial).with("schema", Map.of("columns", columns));
  }

  private static Block byCell(Trial trial) {
    Map<String, Object> options = new HashMap<>(table(trial).options());
    options.remove("rowkey_column");
    return new Block(Service.BIGTABLE.plugin(), options).with("cell_mode", true);
  }

  private static Object[] map(SeaTunnelRowType type, SeaTunnelRow row) {
    Cells cells = codec(type);
    Map<String, byte[]> map = new HashMap<>();
    for (int field = 1; field < cells.count(); field++) {
      map.put(type.getFieldName(field), cells.encode(field, row.getField(field)).toByteArray());
    }
    return new Object[] {row.getField(0), map};
  }

  private static Cells codec(SeaTunnelRowType type) {
    return CODECS.computeIfAbsent(type, each -> new Cells(each, false));
  }
}
