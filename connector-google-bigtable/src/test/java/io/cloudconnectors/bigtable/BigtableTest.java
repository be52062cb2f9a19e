package io.cloudconnectors.bigtable;

import com.google.cloud.bigtable.data.v2.models.RowMutation;
import com.google.cloud.bigtable.data.v2.models.TableId;
import io.cloudconnectors.bigtable.sink.BigtableSinkFactory;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.bigtable.standin.Quirks;
import io.cloudconnectors.core.contract.ServiceTest;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeEach;

/** A test that runs jobs, given as text, against the stand-in. */
public abstract class BigtableTest extends ServiceTest<BigtableStandIn> {
  protected String table;

  @Override
  protected BigtableStandIn startService() {
    return new BigtableStandIn();
  }

  @BeforeEach
  void nameTheTable() {
    table = newName();
    service.set(Quirks.NONE);
  }

  protected Map<String, Object> options(String block) {
    return Tables.with(Tables.with(service.connection(), "table = " + table), block);
  }

  /** The columns form of a schema, from entries such as "cf:age int". */
  protected static String columns(String... fields) {
    return Arrays.stream(fields)
        .map(field -> field.split(" ", 2))
        .map(field ->
            "{ name = \"%s\", type = %s }"
                .formatted(field[0], field[1].startsWith("{") ? field[1] : '"' + field[1] + '"'))
        .collect(Collectors.joining(", ", "columns = [", "]"));
  }

  protected static CatalogTable upstream(String... fields) {
    return Tables.of("upstream", columns(fields));
  }

  /** The key is the field id, unless the block says otherwise. */
  protected void write(String block, CatalogTable upstream, SeaTunnelRow... rows) throws Exception {
    SinkRun.write(
        new BigtableSinkFactory(),
        Tables.with(options("rowkey_column = [id]"), block),
        upstream,
        List.of(rows));
  }

  protected PipelineSource source(String block, String... fields) {
    return SourceRun.build(
        new BigtableSourceFactory(),
        Tables.with(options("schema { " + columns(fields) + " }"), block),
        JobMode.BATCH);
  }

  /** Each row as a list in which bytes and nested values compare by content. */
  protected List<Object> read(String block, String... fields) throws Exception {
    try (SourceRun run = new SourceRun(source(block, fields), 2, null)) {
      return run.toEnd().stream().map(Values::comparable).toList();
    }
  }

  protected static Object values(Object... fields) {
    return Values.comparable(fields);
  }

  /** Stores a cell with Google's client. */
  protected void put(String key, String column, long micros, String value) {
    String[] name = column.split(":", 2);
    service
        .data()
        .mutateRow(
            RowMutation.create(TableId.of(table), key).setCell(name[0], name[1], micros, value));
  }

  /** Every version of every cell, as "key family:qualifier@micros=text". */
  protected List<String> versions() {
    return service.rows(table).stream()
        .flatMap(row ->
            row.getCells().stream()
                .map(cell ->
                    "%s %s:%s@%s=%s"
                        .formatted(
                            row.getKey().toStringUtf8(),
                            cell.getFamily(),
                            cell.getQualifier().toStringUtf8(),
                            cell.getTimestamp(),
                            cell.getValue().toStringUtf8())))
        .toList();
  }

  /** The newest cells, as "key family:qualifier=value". */
  protected List<String> cells() {
    return service.dump(table).stream()
        .flatMap(row -> row.entrySet().stream().skip(1).map(cell -> row.get("rowkey") + " " + cell))
        .toList();
  }
}
