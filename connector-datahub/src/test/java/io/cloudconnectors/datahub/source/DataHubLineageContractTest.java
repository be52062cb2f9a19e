package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.contract.LineageContract;
import io.cloudconnectors.core.source.PipelineSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.util.Random;

class DataHubLineageContractTest extends LineageContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DataHubSourceFactory();
  }

  @Override
  protected void reshard(String table, Random random) {
    service.reshard(table, random);
  }
}
