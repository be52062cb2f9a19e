package io.cloudconnectors.bigtable;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

/** Keys, times, deletes and reads without a schema. */
class TableDesignTest extends BigtableTest {
  private static final CatalogTable LINES =
      Tables.of("t", "fields { id = string, line = int, x = string }", "id", "line");
  private static final CatalogTable ROWS = upstream("id string", "a string", "b string");

  private void load(String block, SeaTunnelRow... rows) throws Exception {
    SinkRun.write(new BigtableSinkFactory(), options(block), LINES, List.of(rows));
  }

  @Test
  void theKeyIsUpstreamsUnlessTheJobGivesOne() throws Exception {
    load("", row("a", 1, "x"), row("a1", 11, "y"));

    assertThat(cells()).containsExactly("a#1 cf:x=x", "a1#11 cf:x=y");
  }

  @Test
  void aTemplatesFieldsAreCellsToo() throws Exception {
    load(
        "rowkey_template = \"U#{id}#{line:3}\", cell_encoding = text",
        row("a", 1, "x"),
        row("b", 1, "x"),
        row(RowKind.DELETE, "b", 1, null));

    assertThat(cells()).containsExactly("U#a#001 cf:id=a", "U#a#001 cf:line=1", "U#a#001 cf:x=x");
    assertThatThrownBy(() -> load("rowkey_template = \"U#{id}\""))
        .hasMessageContaining("only a part of upstream's key");
  }

  @Test
  void aReloadClearsTheCellsThatAreNowNullIfItIsAskedTo() throws Exception {
    write("", ROWS, row("k", "1", "2"));

    write("null_mode = delete", ROWS, row("k", null, "3"));

    assertThat(cells()).containsExactly("k cf:b=3");
  }

  @Test
  void aDeleteTakesOtherJobsColumnsTooIfItIsAskedTo() throws Exception {
    service.createTable(table, "cf", "theirs");
    List.of("k", "other").forEach(key -> put(key, "theirs:q", 1000, "v"));

    write("delete_mode = row", ROWS, row(RowKind.DELETE, "k", null, null));

    assertThat(cells()).containsExactly("other theirs:q=v");
    assertThatThrownBy(
            () -> write("delete_mode = row, version_column = v", upstream("id string", "v bigint")))
        .hasMessageContaining("contradicts");
  }

  @Test
  void aTimesFormatIsGivenWithoutItsColon() throws Exception {
    LocalDateTime time = LocalDateTime.of(1970, 1, 1, 0, 0, 1);
    String formats =
        "rowkey_column = [id], time_formats { id = \"yyyyMMddHHmmss\", at = epoch_millis, cf_text = epoch_seconds }, text_columns = [\"cf:text\"]";
    String[] fields = {"id timestamp", "cf:at timestamp", "cf:text timestamp"};

    write(formats + ", time_zone = UTC", upstream(fields), row(time, time, time));

    assertThat(cells())
        .containsExactly("19700101000001 cf:at=0x00000000000003e8", "19700101000001 cf:text=1");
    assertThat(read(formats, fields)).containsExactly(values(time, time, time));
  }

  @Test
  void withoutASchemaEveryNewestCellArrivesInItsFieldOrInTheLast() throws Exception {
    service.createTable(table, "cf", "other");
    put("a", "cf:name", 1000, "old");
    put("a", "cf:name", 2000, "new");
    put("a", "other:n", 1000, "\0\1");
    PipelineSource source =
        SourceRun.build(new BigtableSourceFactory(), options(""), JobMode.BATCH);
    put("b", "cf:name", 1000, "\0");
    put("b", "cf:late", 1000, "v");
    CatalogTable produced = source.getProducedCatalogTables().getFirst();

    assertThat(produced.getSeaTunnelRowType().getFieldNames())
        .containsExactly("rowkey", "cf:name", "other:n", "_extra");
    try (SourceRun run = new SourceRun(source, 1, null)) {
      assertThat(run.toEnd().stream().map(Values::comparable))
          .containsExactlyInAnyOrder(
              values("a", "new", new byte[] {0, 1}, null),
              values("b", null, null, "{\"cf:late\":\"v\",\"cf:name\":{\"base64\":\"AA==\"}}"));
    }
    assertThatThrownBy(
            () -> SinkRun.write(new BigtableSinkFactory(), options(""), produced, List.of()))
        .hasMessageContaining("cell_mode = true");
  }
}
