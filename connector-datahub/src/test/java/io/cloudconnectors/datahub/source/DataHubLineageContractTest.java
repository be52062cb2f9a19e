package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.contract.LineageContract;
import io.cloudconnectors.core.source.PipelineSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;

class DataHubLineageContractTest extends LineageContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DataHubSourceFactory();
  }
}
