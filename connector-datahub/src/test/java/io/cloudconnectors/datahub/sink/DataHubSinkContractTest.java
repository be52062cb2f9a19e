package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.contract.SinkContract;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.util.List;

class DataHubSinkContractTest extends SinkContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new DataHubSinkFactory();
  }

  @Override
  protected List<Limit> limits() {
    return List.of(
        new Limit("string", 2 << 20, size -> new LedgerRow("k" + size, 1, "x".repeat(size))));
  }

  @Override
  protected int rowsPerRequest() {
    return 9_999;
  }
}
