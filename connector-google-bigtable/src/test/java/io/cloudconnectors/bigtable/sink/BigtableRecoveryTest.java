package io.cloudconnectors.bigtable.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.core.contract.RecoveryContract;
import io.cloudconnectors.core.contract.SinkJob;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.apache.seatunnel.api.table.type.RowKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BigtableRecoveryTest extends RecoveryContract<BigtableStandIn> {
  @Override
  protected BigtableStandIn startService() throws Exception {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new BigtableSinkFactory();
  }

  @Override
  protected boolean isStore() {
    return true;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aRestoreOntoASlowerClockHidesNoNewerCell(int parallelism) throws Exception {
    String table = newLedger();
    PipelineSinkFactory ahead =
        new BigtableSinkFactory(Clock.offset(Clock.systemUTC(), Duration.ofHours(1)));
    List<byte[]> checkpoint;
    try (SinkJob job = new SinkJob(ahead, service.sinkOptions(table), 1, List.of())) {
      Thread.sleep(500);
      checkpoint = job.checkpoint();
      // The job fails after this row, so the checkpoint does not know of its timestamp.
      Thread.sleep(5);
      job.write(0, RowKind.INSERT, BEFORE);
      job.checkpoint();
    }

    try (SinkJob job = start(table, parallelism, checkpoint)) {
      job.write(parallelism - 1, RowKind.INSERT, AFTER);
      job.checkpoint();
    }

    assertThat(service.ledger(table)).containsExactly(AFTER);
  }
}
