package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.contract.LineageContract;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.PipelineSourceFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.util.Map;

class DynamoDbLineageContractTest extends LineageContract<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSourceFactory factory() {
    return new DynamoDbSourceFactory();
  }

  @Override
  protected String newLedger() {
    String table = super.newLedger();
    service.enableStream(table);
    return table;
  }

  @Override
  protected Map<String, Object> streamOptions(String table) {
    return Tables.with(service.sourceOptions(table), "read_mode = stream");
  }

  @Override
  protected boolean readsInBatches() {
    return false;
  }
}
