package io.cloudconnectors.bigtable;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.standin.Quirks;
import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.runtime.WriterState;
import io.cloudconnectors.core.standin.Faults;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What Bigtable does and its emulator does not: shared errors, silence, rerouting and slow schema
 * changes.
 */
class ServiceRulesTest extends BigtableTest {
  private static final CatalogTable ROWS = upstream("id string", "x string");
  private static final CatalogTable CELLS =
      upstream(
          "rowkey string", "family string", "qualifier string", "timestamp bigint", "value string");

  @Test
  void aRowThatFailedWithAnothersErrorIsStored(@TempDir Path letters) throws Exception {
    service.inject(Faults.NONE.withPoisonId("k42"));

    write(
        Letters.options(letters),
        ROWS,
        IntStream.range(0, 100).mapToObj(i -> row("k" + i, "v")).toArray(SeaTunnelRow[]::new));

    assertThat(cells()).hasSize(99).doesNotContain("k42 cf:x=v");
    assertThat(Letters.in(letters)).singleElement().asString().contains("k42");
  }

  @Test
  void aRetryWaitsAsLongAsItIsToldAndBringsTheCookieBack() throws Exception {
    service.createTable(table, "cf");
    service.set(Quirks.NONE.withRetryDelay(Duration.ofMillis(400)));

    write(
        "data_save_mode = ERROR_WHEN_DATA_EXISTS, write_timeout_ms = 3000",
        upstream("id string", "n int"),
        row("k", 7));

    assertThat(read("read_timeout_ms = 3000", "rowkey string", "cf:n int"))
        .containsExactly(values("k", 7));
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 2000})
  void aScanMayBeSilentForLongerThanTheTimeout(int silentMillis) throws Exception {
    write("", ROWS, row("k", "v"));
    service.set(Quirks.NONE.withSilence(Duration.ofMillis(silentMillis)).withTablets(List.of()));
    service.inject(Faults.NONE);

    assertThat(read("read_timeout_ms = 600", "rowkey string", "cf:x string"))
        .containsExactly(values("k", "v"));
    assertThat(service.traffic().calls())
        .as("streams, of which the first may be silent for 1.5 s")
        .isEqualTo(silentMillis / 1000);
  }

  @Test
  void oneFailedSamplingDoesNotMakeATableOneSplit() throws Exception {
    write("", ROWS, row("a", "v"), row("z", "v"));
    service.set(
        Quirks.NONE
            .withTablets(List.of(ByteString.copyFromUtf8("m")))
            .withRetryDelay(Duration.ofMillis(1)));
    service.inject(Faults.NONE);

    assertThat(read("", "rowkey string", "cf:x string")).hasSize(2);
    assertThat(service.traffic().calls()).as("streams").isEqualTo(2);
  }

  private SeaTunnelSink<SeaTunnelRow, WriterState, Tally, Tally> cellSink() throws Exception {
    return SinkRun.build(
        new BigtableSinkFactory(),
        options("cell_mode = true"),
        CELLS,
        new JobContext().setJobMode(JobMode.BATCH));
  }

  /** Each writer stores a cell in each of four new families, in an order of its own. */
  private void writeNewFamilies(List<SeaTunnelSink<SeaTunnelRow, WriterState, Tally, Tally>> sinks)
      throws Exception {
    service.set(Quirks.NONE.withSchemaChange(Duration.ofMillis(150)));
    CyclicBarrier opened = new CyclicBarrier(sinks.size());
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var writers =
          IntStream.range(0, sinks.size())
              .mapToObj(task ->
                  threads.submit(() -> {
                    try (SinkRun run =
                        new SinkRun(sinks.get(task), task, sinks.size(), List.of())) {
                      opened.await();
                      for (int i = 0; i < 4; i++) {
                        run.write(row("k" + task, "f" + (task + i) % 4, "q", 0L, "v"));
                        run.checkpoint();
                      }
                    }
                    return task;
                  }))
              .toList();
      for (var writer : writers) {
        writer.get();
      }
    }
    assertThat(cells()).hasSize(4 * sinks.size());
  }

  @Test
  void theWritersOfOneJobShareTheirCallsToTheAdminApi() throws Exception {
    var sink = cellSink();
    int before = service.adminCalls();

    writeNewFamilies(Collections.nCopies(8, sink));

    assertThat(service.adminCalls() - before)
        .as("one description, and one change for each family")
        .isEqualTo(5);
  }

  @Test
  void writersThatKnowNothingOfEachOtherOutlastOverlappingChanges() throws Exception {
    writeNewFamilies(List.of(cellSink(), cellSink(), cellSink(), cellSink()));
  }

  @Test
  void missingFamiliesAreAddedInOneChange() throws Exception {
    service.createTable(table, "cf");
    CatalogTable wide = upstream("id string", "a string", "b string", "c string");
    int before = service.adminCalls();
    write("", wide);
    int withoutChange = service.adminCalls() - before;

    write("column_family { a = \"-a\", b = \".b\", c = c }", wide);

    assertThat(service.adminCalls() - before).isEqualTo(2 * withoutChange + 1);
    assertThat(service.families(table)).containsExactlyInAnyOrder("cf", "-a", ".b", "c");
  }

  @Test
  void aRuleThatIsTooLongIsRefusedBeforeAnyTableIsDropped() {
    service.createTable(table, "cf");
    String rule = String.join(" or ", Collections.nCopies(200, "maxversions=1"));

    assertThatThrownBy(() ->
            write(
                "schema_save_mode = RECREATE_SCHEMA, data_save_mode = DROP_DATA, gc_rule = \""
                    + rule
                    + '"',
                ROWS))
        .hasMessageContaining("option gc_rule");
    assertThat(service.tables()).contains(table);
  }
}
