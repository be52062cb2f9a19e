package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.contract.LineageContract;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

class DataHubLineageContractTest extends LineageContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DataHubSourceFactory();
  }

  @Test
  void aBatchReadsAWholeLineageInOrderFromAnyCheckpoint() throws Exception {
    String table = newLedger();
    Random random = new Random(3);
    for (int version = 0; version < 6; version++) {
      changeEveryKey(table, version);
      service.reshard(table, random.nextLong());
    }
    List<LedgerRow> kept = new ArrayList<>();
    SourceRun.State state = null;
    for (int life = 0; kept.size() < 6 * KEYS; life++) {
      try (SourceRun run = start(table, JobMode.BATCH, 1 + life % 3, state)) {
        run.pollUntil(() -> run.rows().size() >= KEYS / 2);
        state = run.checkpoint();
        kept.addAll(changes(run.rows()));
        if (run.hasEnded()) {
          break;
        }
      }
    }
    assertEachKeyInOrder(kept, 6);
  }
}
