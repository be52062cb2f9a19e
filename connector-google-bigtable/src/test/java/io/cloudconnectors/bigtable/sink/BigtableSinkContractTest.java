package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.standin.BigtableStandIn;
import io.cloudconnectors.core.contract.StoreSinkContract;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import java.util.List;

class BigtableSinkContractTest extends StoreSinkContract<BigtableStandIn> {
  @Override
  protected BigtableStandIn startService() {
    return new BigtableStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new BigtableSinkFactory();
  }

  @Override
  protected List<Limit> limits() {
    return List.of(new Limit("key", 4096, size -> new LedgerRow("k".repeat(size), 1, "x")));
  }

  @Override
  protected int rowsPerRequest() {
    return BigtableSinkFactory.BATCH_MUTATION_SIZE.defaultValue();
  }
}
