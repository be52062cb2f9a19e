package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.bigtable.standin.Quirks;
import io.cloudconnectors.core.contract.SourceContract;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import java.util.List;
import org.junit.jupiter.api.Test;

class BigtableSourceContractTest extends SourceContract<BigtableStandIn> {
  @Override
  protected BigtableStandIn startService() {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new BigtableSourceFactory();
  }

  @Test
  void aRestoreAmongOneChunkResponsesYieldsExactlyTheRest() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(12);
    service.set(Quirks.NONE.withChunksPerResponse(1));
    try {
      assertEveryCheckpointRestores(newLedger(rows), "", rows);
    } finally {
      service.set(Quirks.NONE);
    }
  }
}
