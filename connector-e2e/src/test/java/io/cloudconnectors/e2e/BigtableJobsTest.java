package io.cloudconnectors.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.RecordedRow;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.shade.com.typesafe.config.Config;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples of SeaTunnel's own connector, each on a table of its own, several to a job. */
@ExtendWith(Lab.class)
class BigtableJobsTest {
  private static final StandIn BIGTABLE = Lab.SERVICES.get(Service.BIGTABLE);
  private static final Block CONNECTION = new Block(BIGTABLE.plugin(), BIGTABLE.connection());
  private static final Config EXAMPLES =
      ConfigFactory.parseResources("bigtable-seatunnel-examples.conf");
  private static final Rows EVERY_TYPE = new Rows(Shape.EVERY_TYPE, 300);
  private static final String EVENT =
      "tenant_id string, event_id string, event_ts bigint, event_type string, payload int";
  private static final String EVENT_VALUES = "acme|e1|1704067200000123|click|";

  @ParameterizedTest
  @MethodSource(Lab.ENGINES)
  void theNineExamplesRunAndEveryTypeComesBack(Engine engine) throws Exception {
    String run = Lab.newTable("_");
    write(Lab.home(engine), run);
    read(Lab.home(engine), run);
    stream(Lab.home(engine), run);
  }

  private static void write(Home home, String run) throws Exception {
    Block events =
        rows(
            "id string, at bigint, type string, data string, ts bigint",
            "2023-12-31#a|1704067200000000|early|x|1",
            "2024-01-15#b|1704067200000000|old|y|2",
            "2024-01-15#b|1735689600000000|new|z|3");
    home.run(
            new Job()
                .flow(rows(EVENT, EVENT_VALUES), example("write_plain", "plain" + run))
                .flow(rows(EVENT, EVENT_VALUES), example("write_composite_key", "composite" + run))
                .flow(
                    rows(
                        "user_id int, name string, email string, age int, last_login date",
                        "7|Ann|a@example.com|30|2024-01-31"),
                    example("write_families", "families" + run))
                .flow(rows(EVENT, EVENT_VALUES), example("write_empty_nulls", "nulls" + run))
                .flow(events, keyedById("events" + run).with("version_column", "at"))
                .flow(Block.generator(EVERY_TYPE), keyedById("types" + run)))
        .orThrow();

    String ts = "0x00060dd71021207b";
    assertThat(BIGTABLE.dump("plain" + run))
        .containsExactly(
            Map.of(
                "rowkey",
                "e1",
                "cf:tenant_id",
                "acme",
                "cf:event_ts",
                ts,
                "cf:event_type",
                "click"));
    assertThat(BIGTABLE.dump("composite" + run))
        .containsExactly(
            Map.of("rowkey", "acme#e1", "data:event_ts", ts, "data:event_type", "click"));
    assertThat(BIGTABLE.dump("families" + run))
        .containsExactly(
            Map.of(
                "rowkey",
                "7",
                "identity:name",
                "Ann",
                "identity:email",
                "a@example.com",
                "stats:age",
                "0x0000001e",
                "stats:last_login",
                "2024-01-31"));
    assertThat(BIGTABLE.dump("nulls" + run))
        .containsExactly(
            Map.of("rowkey", "acme#e1", "meta:event_type", "click", "data:payload", ""));
  }

  private static void read(Home home, String run) throws Exception {
    Job job = new Job().env("parallelism", 2);
    Recording all = record(job, example("read_all", "events" + run));
    Recording range = record(job, example("read_range", "events" + run));
    Recording named = record(job, example("read_named_key", "events" + run));
    Recording types =
        record(
            job,
            keyedById("types" + run)
                .withColumns(
                    EVERY_TYPE.shape().rowType(), name -> name.equals("id") ? name : "cf:" + name));
    home.run(job).orThrow();

    assertRows(
        all,
        row("2023-12-31#a".getBytes(UTF_8), "early", 1L),
        row("2024-01-15#b".getBytes(UTF_8), "new", 3L));
    assertRows(range, row("2024-01-15#b", "new", "z"));
    assertRows(named, row("2023-12-31#a", "early", "x"), row("2024-01-15#b", "new", "z"));
    assertRows(
        types,
        LongStream.range(0, EVERY_TYPE.count())
            .mapToObj(EVERY_TYPE::row)
            .toArray(SeaTunnelRow[]::new));
  }

  private static void stream(Home home, String run) throws Exception {
    Job job =
        streaming(30_000).flow(rows(EVENT, EVENT_VALUES), example("write_stream", "stream" + run));
    Recording window = record(job, example("read_window", "events" + run));
    home.run(job).orThrow();

    assertRows(window, row("2023-12-31#a", "early", "x", 1L), row("2024-01-15#b", "old", "y", 2L));
    assertThat(BIGTABLE.dump("stream" + run))
        .containsExactly(Map.of("rowkey", "acme#e1", "meta:event_type", "click"));
  }

  /** FakeSource never ends in a streaming job, and loads only on its own release. */
  @Test
  @Tag("all-engines")
  void theStreamingExampleStoresFakeSourcesRowsBeforeAnyCheckpoint() throws Exception {
    String table = Lab.newTable("endless");
    Map<String, String> fields =
        Map.of(
            "tenant_id",
            "string",
            "event_id",
            "string",
            "event_ts",
            "bigint",
            "event_type",
            "string",
            "payload",
            "string");
    Block fake =
        new Block(
            "FakeSource",
            Map.of("row.num", 1000, "string.length", 12, "schema", Map.of("fields", fields)));
    Instant deadline = Instant.now().plusSeconds(120);
    Lab.home(Engine.ZETA_2_3_8)
        .jvm(streaming(600_000).flow(fake, example("write_stream", table)))
        .flags(Jvm.QUICK_START)
        .run(process -> {
          if (Instant.now().isAfter(deadline)
              || (BIGTABLE.tables().contains(table) && BIGTABLE.dump(table).size() == 2000)) {
            Jvm.kill(process);
          }
        });
    assertThat(BIGTABLE.dump(table))
        .hasSize(2000)
        .allSatisfy(
            row -> assertThat(row).containsOnlyKeys("rowkey", "meta:event_type", "data:payload"));
  }

  private static Job streaming(int checkpointMillis) {
    return new Job()
        .env("job.mode", "STREAMING")
        .env("parallelism", 2)
        .env("checkpoint.interval", checkpointMillis);
  }

  private static Block example(String name, String table) {
    Map<String, Object> options = new HashMap<>(EXAMPLES.getConfig(name).root().unwrapped());
    options.putAll(BIGTABLE.connection());
    return new Block(BIGTABLE.plugin(), options).with("table", table);
  }

  private static Block keyedById(String table) {
    return CONNECTION.with("table", table).with("rowkey_column", List.of("id"));
  }

  /**
   * A source of any fields that loads on every engine: the rows are the parts of a table's keys.
   */
  private static Block rows(String fields, String... rows) {
    String table = Lab.newTable("keys");
    BIGTABLE.createLedger(table);
    BIGTABLE.load(table, Stream.of(rows).map(row -> new LedgerRow(row, 0, "")).toList());
    List<Map<String, String>> columns =
        Stream.of(fields.split(", "))
            .map(field -> field.split(" "))
            .map(field -> Map.of("name", field[0], "type", field[1]))
            .toList();
    return CONNECTION
        .with("table", table)

        // The fields are no real key, so the examples' own keys must not count as parts of it.
        .with(
            "schema",
            Map.of(
                "columns",
                columns,
                "primaryKey",
                Map.of("name", "key", "columnNames", List.of(columns.getFirst().get("name")))))
        .with("rowkey_column", columns.stream().map(column -> column.get("name")).toList())
        .with("rowkey_delimiter", "|");
  }

  private static Recording record(Job job, Block source) throws IOException {
    Recording recording = Lab.newRecording();
    job.flow(source, Block.recorder(recording));
    return recording;
  }

  private static SeaTunnelRow row(Object... values) {
    return new SeaTunnelRow(values);
  }

  private static void assertRows(Recording recording, SeaTunnelRow... expected) throws IOException {
    assertThat(recording.rows().stream().map(RecordedRow::values))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(expected).map(row -> RecordedRow.of(row).values()).toList());
  }
}
