package io.cloudconnectors.bigtable.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import io.cloudconnectors.bigtable.source.BigtableSourceFactory;
import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.core.contract.LineageContract;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

/** Each change of a ledger is told by its cell of the column version. */
class BigtableLineageContractTest extends LineageContract<BigtableStandIn> {
  @Override
  protected BigtableStandIn startService() {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new BigtableSourceFactory();
  }

  @Override
  protected String newLedger() {
    String table = super.newLedger();
    service.enableStream(table);
    return table;
  }

  @Override
  protected String firstCheckpoint() {
    return "format-5-reshard.txt";
  }

  /** The fixture's positions must never age out. */
  @Override
  protected void createFixtureTable() {
    super.createFixtureTable();
    service.enableStream(FIXTURE_TABLE, Duration.ofDays(36_500)).enabledAt(Instant.EPOCH);
  }

  @Override
  protected Map<String, Object> streamOptions(String table) {
    return Tables.with(
        service.connection(),
        "read_mode = stream, cell_mode = true, read_timeout_ms = 16000, table = " + table);
  }

  @Override
  protected List<LedgerRow> changes(List<SeaTunnelRow> rows) {
    return rows.stream()
        .filter(row -> new String((byte[]) row.getField(2), UTF_8).equals("version"))
        .map(row ->
            new LedgerRow(
                new String((byte[]) row.getField(0), UTF_8),
                Longs.fromByteArray((byte[]) row.getField(4)),
                "x"))
        .toList();
  }

  /** A job starts with the partitions of its own time, so only a later change gives one a child. */
  @Test
  @Override
  protected void aChildWaitsUntilItsParentsEndIsInACheckpoint() throws Exception {
    String table = newLedger();
    changeEveryKey(table, 0);
    try (SourceRun run = start(table, JobMode.STREAMING, 2, null)) {
      run.pollUntil(() -> changes(run.rows()).size() >= KEYS);
      service.enableStream(table, Duration.ZERO).partitionAt(List.of("key-2"));
      changeEveryKey(table, 1);
      for (int polls = 0; polls < 20; polls++) {
        run.poll();
      }
      assertThat(changes(run.rows())).hasSize(KEYS);
      run.pollUntil(() -> changes(run.rows()).size() >= 2 * KEYS);
      assertEachKeyInOrder(changes(run.rows()), 2);
    }
  }
}
