package io.cloudconnectors.dynamodb.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.MockExports;
import io.cloudconnectors.dynamodb.standin.MockStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportTest extends DynamoDbTest {
  private static final List<LedgerRow> ROWS = Tables.ledgerRows(300);
  private static final String SCHEMA =
      "schema { fields { id = string, version = bigint, payload = string } }\n";
  private static final Instant NOON = Instant.parse("2027-01-01T12:00:00Z");

  private MockExports.Export export(String table, Instant time) throws IOException {
    return service.exports().full(table, "bucket", "some/prefix", time);
  }

  private static String paths(Object... paths) {
    return Stream.of(paths)
        .map(path -> "\"" + path + "\"")
        .collect(Collectors.joining(", ", "read_mode = export, export_path = [", "]\n"));
  }

  /** It has no table, no region and no credentials. */
  private static PipelineSource local(String block) {
    return SourceRun.build(new DynamoDbSourceFactory(), Tables.hocon(block), JobMode.BATCH);
  }

  private PipelineSource connected(String block, JobMode mode) {
    return SourceRun.build(
        new DynamoDbSourceFactory(), Tables.with(service.connection(), block), mode);
  }

  private static List<SeaTunnelRow> rows(PipelineSource source) throws Exception {
    try (SourceRun run = new SourceRun(source, 2, null)) {
      return run.toEnd();
    }
  }

  private static void assertAllRows(List<SeaTunnelRow> rows) {
    assertThat(rows.stream().map(Tables::ledgerRow)).containsExactlyInAnyOrderElementsOf(ROWS);
  }

  @Test
  void aMovedFolderIsReadAndCopiedWithNoTable(@TempDir Path directory) throws Exception {
    String table = newLedger(ROWS);
    Path moved = Files.move(export(table, NOON).folder(), directory.resolve("a, b"));
    assertAllRows(
        rows(
            local(
                SCHEMA
                    + "read_mode = export, export_path = \""
                    + moved.resolve("manifest-summary.json")
                    + "\"")));
    assertThat(
            local(paths(moved))
                .getProducedCatalogTables()
                .getFirst()
                .getSeaTunnelRowType()
                .getFieldNames())
        .containsExactly("id", "payload", "version");
    assertThat(
            local(paths(moved) + "infer_sample_size = 10")
                .getProducedCatalogTables()
                .getFirst()
                .getSeaTunnelRowType()
                .getFieldNames())
        .endsWith("_extra");
    assertThat(service.traffic().calls()).isZero();
    PipelineSource items = local(paths(moved) + "item_column = item, key_columns = [id]");
    SinkRun.write(
        new DynamoDbSinkFactory(),
        Tables.with(service.connection(), "table = \"${table}_copy\", item_column = item"),
        items.getProducedCatalogTables().getFirst(),
        rows(items));
    assertThat(service.ledger(table + "_copy")).containsExactlyInAnyOrderElementsOf(ROWS);
  }

  /** Random text does not compress, so a file takes several parts, and a line several blocks. */
  @Test
  void largeItemsAreReadByAnExportsArn() throws Exception {
    Random random = new Random(1);
    List<LedgerRow> large =
        IntStream.range(0, 60)
            .mapToObj(i ->
                new LedgerRow(
                    "key-" + i,
                    i,
                    random
                        .ints(390_000, 'A', 'z')
                        .collect(
                            StringBuilder::new,
                            StringBuilder::appendCodePoint,
                            StringBuilder::append)
                        .toString()))
            .toList();
    PipelineSource source =
        connected(
            SCHEMA
                + "read_mode = export, export_arn = \""
                + export(newLedger(large), NOON).arn()
                + "\"",
            JobMode.BATCH);
    assertThat(TableHints.key(source.getProducedCatalogTables().getFirst())).containsExactly("id");
    assertThat(
            Set.copyOf(rows(source).stream().map(Tables::ledgerRow).toList())
                .equals(Set.copyOf(large)))
        .isTrue();
  }

  @Test
  void anItemThatDoesNotFitBecomesADeadLetter(@TempDir Path directory) throws Exception {
    assertThat(
            rows(
                local(
                    paths(export(newLedger(ROWS.subList(126, 130)), NOON).folder())
                        + Letters.options(directory)
                        + "schema { fields { id = string, version = tinyint } }")))
        .hasSize(2);
    assertThat(Letters.in(directory))
        .hasSize(2)
        .allSatisfy(
            letter -> assertThat(letter).contains("TINYINT", "\"record\":{", "payload é 12"));
  }

  @ParameterizedTest
  @CsvSource({
    "missing, is missing",
    "cut, cut short",
    "member, and the manifest gives",
    "changed, MD5"
  })
  void aDamagedFileFailsTheJobByName(String damage, String reason) throws Exception {
    Path folder = export(newLedger(Tables.ledgerRows(700)), NOON).folder();
    Path file = folder.resolve("data/" + folder.getFileName() + "-1.json.gz");
    byte[] bytes = Files.readAllBytes(file);
    switch (damage) {
      case "missing" -> Files.delete(file);
      case "cut" -> Files.write(file, Arrays.copyOf(bytes, 300));
      case "member" ->
          Files.write(
              file,
              Arrays.copyOf(
                  bytes,
                  new String(bytes, ISO_8859_1).indexOf(new String(bytes, 0, 8, ISO_8859_1), 1)));
      default -> {
        // Only the checksum covers the header's time.
        bytes[4]++;
        Files.write(file, bytes);
      }
    }
    assertThatThrownBy(() -> rows(local(SCHEMA + paths(folder))))
        .hasMessageContainingAll(file.getFileName().toString(), reason);
  }

  @ParameterizedTest
  @CsvSource({
    "summary, DYNAMODB_JSON, ION, as DYNAMODB_JSON",
    "files, '(?m)\\A.*\\n', '', and manifest-summary.json 300",
    "files, /data/, /../../, elsewhere"
  })
  void aManifestThatCannotBeTrustedIsRefused(String name, String was, String is, String reason)
      throws Exception {
    Path folder = export(newLedger(ROWS), NOON).folder();
    Path manifest = folder.resolve("manifest-" + name + ".json");
    Files.writeString(manifest, Files.readString(manifest).replaceFirst(was, is));
    assertThatThrownBy(() -> local(SCHEMA + paths(folder))).hasMessageContaining(reason);
  }

  private static String change(String id, Integer before, Integer after) {
    String item = ",\"%s\":{\"id\":{\"S\":\"%s\"},\"version\":{\"N\":\"%d\"}}";
    return "{\"Metadata\":{\"WriteTimestampMicros\":{\"N\":\"1\"}},\"Keys\":{\"id\":{\"S\":\""
        + id
        + "\"}}"
        + (before == null ? "" : item.formatted("OldImage", id, before))
        + (after == null ? "" : item.formatted("NewImage", id, after))
        + "}";
  }

  @Test
  void incrementalExportsAreAChangelogAndAGapIsRefused() throws Exception {
    String table = newLedger(ROWS.subList(0, 2));
    Path full = export(table, NOON).folder();
    Path first =
        service
            .exports()
            .incremental(
                table,
                NOON,
                NOON.plusSeconds(900),
                "NEW_AND_OLD_IMAGES",
                change("key-0", 0, 5),
                change("key-1", 1, null),
                change("new", null, 6))
            .folder();
    Path empty =
        service
            .exports()
            .incremental(table, NOON.plusSeconds(900), NOON.plusSeconds(1800), "NEW_IMAGE")
            .folder();
    Path last =
        service
            .exports()
            .incremental(
                table,
                NOON.plusSeconds(1800),
                NOON.plusSeconds(2700),
                "NEW_IMAGE",
                change("key-0", null, null),
                change("new", null, 7))
            .folder();
    PipelineSource source = local(SCHEMA + paths(full, first, empty, last));
    assertThat(
            source
                .getProducedCatalogTables()
                .getFirst()
                .getTableSchema()
                .getPrimaryKey()
                .getColumnNames())
        .containsExactly("id");
    assertThat(
            rows(source).stream()
                .collect(
                    Collectors.groupingBy(
                        row -> row.getField(0),
                        Collectors.mapping(
                            row -> row.getRowKind().shortString() + row.getField(1),
                            Collectors.joining(" ")))))
        .isEqualTo(Map.of("key-0", "+I0 -U0 +U5 -Dnull", "key-1", "+I1 -D1", "new", "+I6 +U7"));
    assertThatThrownBy(() -> local(SCHEMA + paths(full, first, last)))
        .hasMessageContainingAll("begins at 2027-01-01T12:30:00Z", "no gap");
    assertThatThrownBy(() -> local(SCHEMA + paths(first, full)))
        .hasMessageContaining("is a full one");
  }

  @Test
  void aJobStartsItsExportOnceAndWaitsLongerThanItsTimeout() throws Exception {
    String block =
        SCHEMA
            + "read_mode = export, export_bucket = \"s3://bucket/own/\", read_timeout_ms = 1000, table = "
            + newLedger(ROWS);
    int before = service.exports().count();
    service.exports().duration(Duration.ofSeconds(2));
    PipelineSource source = connected(block, JobMode.BATCH);
    new SourceRun(source, 1, null).close();
    SourceRun.State state;
    try (SourceRun restarted = new SourceRun(source, 1, null)) {
      restarted.poll();
      state = restarted.checkpoint();
      assertThat(restarted.rows()).isEmpty();
    } finally {
      service.exports().duration(Duration.ZERO);
    }
    try (SourceRun restored = new SourceRun(connected(block, JobMode.BATCH), 3, state)) {
      assertAllRows(restored.toEnd());
    }
    assertThat(service.exports().count()).isEqualTo(before + 1);
  }

  private PipelineSource andStream(MockExports.Export export) {
    return connected(
        SCHEMA + "read_mode = export_and_stream, export_arn = \"" + export.arn() + "\"",
        JobMode.STREAMING);
  }

  @Test
  void theStreamGoesOnFromBeforeTheExportsTime() throws Exception {
    String table = newLedger(ROWS.subList(0, 1));
    MockStream stream = service.enableStream(table, "NEW_AND_OLD_IMAGES", Duration.ofHours(3));
    MockExports.Export export = export(table, Instant.now().minus(Duration.ofHours(2)));
    // The export lacks this change, although it was made before its time.
    stream.backdate(Duration.ofHours(2).plusSeconds(50));
    service.load(table, List.of(new LedgerRow("key-0", 1, "x")));
    try (SourceRun run = new SourceRun(andStream(export), 2, null)) {
      run.pollUntil(() -> run.rows().size() >= 3);
      assertThat(run.rows())
          .map(row -> row.getRowKind().shortString() + row.getField(1))
          .containsExactly("+I0", "-U0", "+U1");
    }
  }

  @ParameterizedTest
  @CsvSource({"30, 25, no longer reaches back", "1, 2, not a minute before the export"})
  void anExportThatTheStreamDoesNotReachIsRefusedBeforeAnyRow(
      int streamHours, int exportHours, String reason) throws Exception {
    String table = newLedger(ROWS.subList(0, 1));
    service.enableStream(table, "NEW_AND_OLD_IMAGES", Duration.ofHours(streamHours));
    PipelineSource source =
        andStream(export(table, Instant.now().minus(Duration.ofHours(exportHours))));
    assertThatThrownBy(() -> new SourceRun(source, 1, null)).hasMessageContaining(reason);
  }

  @Test
  void aLoadThatOutlastsTheStreamFailsBeforeItsEnd() throws Exception {
    String table = newLedger(ROWS);
    service.enableStream(table, "NEW_AND_OLD_IMAGES", Duration.ofHours(30));
    PipelineSource source =
        andStream(
            export(
                table, Instant.now().minus(Duration.ofHours(24).minusMinutes(5).minusSeconds(2))));
    // Without a checkpoint the load does not count as ended.
    assertThatThrownBy(
            () -> {
              try (SourceRun run = new SourceRun(source, 1, null)) {
                for (int polls = 0; polls < 150; polls++) {
                  run.poll();
                }
              }
            })
        .hasMessageContaining("no longer reaches back");
  }
}
