package io.cloudconnectors.dynamodb.source;

import io.cloudconnectors.core.contract.SourceContract;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;

class DynamoDbSourceContractTest extends SourceContract<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DynamoDbSourceFactory();
  }

  @Override
  protected String smallestPages() {
    return "scan_item_limit = 1";
  }
}
