package io.cloudconnectors.core.contract;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.sink.runtime.WriterState;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.StandIn;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.configuration.util.ConfigValidator;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SupportSaveMode;
import org.apache.seatunnel.api.table.catalog.Catalog;
import org.apache.seatunnel.api.table.catalog.TablePath;
import org.apache.seatunnel.api.table.catalog.exception.TableAlreadyExistException;
import org.apache.seatunnel.api.table.catalog.exception.TableNotExistException;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

/** What every connector does for a job with many tables, or with a database at its other end. */
public abstract class MirrorContract<S extends StandIn> extends ServiceTest<S> {
  protected abstract PipelineSinkFactory sink();

  protected abstract PipelineSourceFactory source();

  protected SinkRun open(String table, String block) throws Exception {
    return new SinkRun(sink(), Tables.with(service.sinkOptions(table), block), Tables.LEDGER);
  }

  private SeaTunnelSink<SeaTunnelRow, WriterState, Tally, Tally> planned(String table)
      throws Exception {
    return SinkRun.build(
        sink(),
        service.sinkOptions(table),
        Tables.LEDGER,
        new JobContext(1L).setJobMode(JobMode.STREAMING));
  }

  /** The values that are stored under names with this ending. */
  private List<String> stored(String table, String name) {
    return service.dump(table).stream()
        .flatMap(row -> row.entrySet().stream())
        .filter(value -> value.getKey().endsWith(name))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Test
  void aRenameIsKnownAfterARestoreToATaskThatNeverSawIt() throws Exception {
    String table = newLedger();
    List<WriterState> states;
    try (SinkRun run = new SinkRun(planned(table), 0, 2, List.of())) {
      run.write(row("before", 1L, "old"));
      run.alter(Alter.rename("payload", "body", "string"));
      states = run.writer().snapshotState(1).stream().map(Tables::shipped).toList();
    }

    var restored = planned(table);
    try (SinkRun other = new SinkRun(restored, 1, 2, List.of());
        SinkRun _ = new SinkRun(restored, 0, 2, states)) {
      other.write(row("after", 1L, "new"));
    }

    assertThat(stored(table, "payload")).containsExactly("old");
    assertThat(stored(table, "body")).containsExactly("new");
  }

  @Test
  void aChangeOfTheKeyIsRefusedAndSoIsAnyIfTheJobSaysSo() throws Exception {
    String table = newLedger();

    Alter.assertRefused(open(table, ""), Alter.drop("id"), "key field id", "new table");
    Alter.assertRefused(open(table, ""), Alter.rename("id", "key", "string"), "key field id");
    Alter.assertRefused(open(table, ""), Alter.modify("id", "bigint"), "key field id");
    Alter.assertRefused(
        open(table, "on_schema_change = Fail"),
        Alter.addFirst("more", "int"),
        "on_schema_change is fail");
  }

  private Map<String, Object> withoutTable(String block) {
    Map<String, Object> options = Tables.with(service.sourceOptions("any"), block);
    options.remove(source().tableOption().key());
    return options;
  }

  @Test
  void aPatternReadsEveryTableThatItMatchesWhole() throws Exception {
    for (String table : List.of("shop_a", "shop_b", "shop_a_old")) {
      service.createLedger(table);
      service.load(table, Tables.ledgerRows(1));
    }

    assertThat(SourceRun.read(source(), withoutTable("table_pattern = \"Shop_.\""), 1))
        .extracting(SeaTunnelRow::getTableId)
        .containsExactlyInAnyOrder("shop_a", "shop_b");
    assertThat(
            SourceRun.read(
                source(),
                withoutTable("table_list = [{ " + source().tableOption().key() + " = shop_b }]"),
                1))
        .hasSize(1);
    assertThatThrownBy(
            () -> SourceRun.read(source(), withoutTable("table_pattern = \"shop_*\""), 1))
        .hasMessageContainingAll("regular expression", "matches none");
  }

  @Test
  void theCatalogListsDescribesCreatesAndDrops() throws Exception {
    String existing = newLedger();
    var sink = planned(existing);
    Catalog catalog =
        ((SupportSaveMode) sink).getSaveModeHandler().orElseThrow().getHandleCatalog();
    TablePath path = TablePath.of("default", newName());

    catalog.createTable(path, Tables.LEDGER, false);
    service.load(path.getTableName(), Tables.ledgerRows(1));

    assertThat(catalog.listTables("default"))
        .containsExactlyInAnyOrderElementsOf(service.tables())
        .contains(existing, path.getTableName());
    assertThat(catalog.getTable(path).getSeaTunnelRowType().getFieldNames())
        .anyMatch(name -> name.endsWith("payload"));
    assertThatThrownBy(() -> catalog.createTable(path, Tables.LEDGER, false))
        .isInstanceOf(TableAlreadyExistException.class);
    catalog.dropTable(path, false);
    assertThat(service.tables()).contains(existing).doesNotContain(path.getTableName());
    assertThatThrownBy(() -> catalog.getTable(path)).isInstanceOf(TableNotExistException.class);
  }

  @Test
  void requiredOptionsAreMarkedButLeftToOurOwnCheck() {
    assertThat(
            sink().optionRule().getRequiredOptions().stream()
                .flatMap(required -> required.getOptions().stream())
                .map(Option::key))
        .contains(sink().tableOption().key());

    ConfigValidator.of(ReadonlyConfig.fromMap(Map.of("plugin_name", service.plugin())))
        .validate(sink().optionRule());
  }
}
