package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.contract.SourceContract;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;

class DataHubSourceContractTest extends SourceContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DataHubSourceFactory();
  }
}
