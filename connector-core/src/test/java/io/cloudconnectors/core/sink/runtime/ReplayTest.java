package io.cloudconnectors.core.sink.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.report.ReportFiles;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.replay.Replay;
import io.cloudconnectors.core.value.FieldHint;
import io.cloudconnectors.core.value.TableHints;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
  private static List<SourceTable> plan(String options, String... lines) throws IOException {
    Path directory = Files.createTempDirectory(Path.of("target"), "letters");
    Files.write(directory.resolve("Test-sink-1.jsonl"), List.of(lines));
    Files.writeString(directory.resolve("Test-source-1.jsonl"), "{\"table\":\"t\",\"record\":{}}");
    return Replay.plan(
        "Test",
        JobOptions.of(
            "Test source",
            SourceOptions.ALL,
            ReadonlyConfig.fromMap(
                Tables.with(Map.of("replay_path", directory.toString()), options))));
  }

  private static String letter(CatalogTable table, SeaTunnelRow row) {
    return new String(ReportFiles.line(new RowLetters(Upstream.of(table)).of(row)), UTF_8);
  }

  private static SeaTunnelRow onlyRow(SourceTable table) throws IOException {
    return table.open().cursor(table.splits(1).get(0)).fetch(new RowBatch()).rows().getFirst();
  }

  @Provide
  Arbitrary<Values.Typed> values() {
    return Values.typed();
  }

  @Property(seed = "1", tries = 200)
  void aRowComesBackWithItsKindAndItsExactTypes(
      @ForAll("values") Values.Typed typed, @ForAll RowKind kind) throws IOException {
    CatalogTable table = Tables.of("db.t", Values.rowOf(List.of(typed.type())));
    SourceTable replayed =
        plan("", letter(table, Tables.row(kind, new Object[] {typed.value()}))).getFirst();
    assertThat(Upstream.of(replayed.produced())).isEqualTo(Upstream.of(table));
    assertThat(onlyRow(replayed).getRowKind()).isEqualTo(kind);
    assertThat(Values.comparable(onlyRow(replayed).getField(0)))
        .isEqualTo(Values.comparable(typed.value()));
  }

  @Test
  void aKeyKeepsItsDecimalPlacesAndTheTableWhatItsSourceNoted() throws IOException {
    CatalogTable table =
        TableHints.withFields(
            Tables.of("a.b.c.d", "fields { id = \"decimal(38, 18)\" }", "id"),
            FieldHint.ANY_SCALE,
            List.of("id"));
    SourceTable replayed = plan("", letter(table, Tables.row(new BigDecimal("1.50")))).getFirst();
    assertThat(Upstream.of(replayed.produced())).isEqualTo(Upstream.of(table));
    assertThat(onlyRow(replayed).getField(0)).isEqualTo(new BigDecimal("1.50"));
  }

  @Test
  void aLetterOfAnEarlierReleaseTakesTheJobsSchema() throws IOException {
    String old =
        "{\"time\":\"2026-12-01T00:00:00Z\",\"reason\":\"x\",\"table\":\"t\",\"kind\":\"DELETE\",\"row\":{\"at\":\"2024-01-02T03:04\"}}";
    assertThatThrownBy(() -> plan("", old)).hasMessageContainingAll("line 1 of", "schema");
    assertThat(onlyRow(plan("schema { fields { at = timestamp } }", old).getFirst()).getField(0))
        .isEqualTo(LocalDateTime.of(2024, 1, 2, 3, 4));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ":7|:7.5|has a fraction",
        ":7|:7,\"new\":1|\"new\" has no type",
        ":7|:7,|not valid JSON",
        "INSERT|UPSERT|must be one of",
        "bigint|huge|no type"
      })
  void aLetterThatWasMendedWronglyIsRefusedByItsLine(String was, String is, String reason) {
    String letter = letter(Tables.LEDGER, Tables.row("key", 7L, "x"));
    assertThatThrownBy(() -> plan("", letter, letter.replace(was, is)))
        .hasMessageContainingAll("line 3 of", reason);
  }
}
