package io.cloudconnectors.dynamodb.sink;

import io.cloudconnectors.core.contract.StoreSinkContract;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.util.List;

class DynamoDbSinkContractTest extends StoreSinkContract<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new DynamoDbSinkFactory();
  }

  @Override
  protected List<Limit> limits() {
    // The three names, a key of one byte, and a number of two.
    int aroundPayload = "idversionpayload".length() + 1 + 2;
    return List.of(
        new Limit("partition key", 2048, size -> new LedgerRow("k".repeat(size), 1, "")),
        new Limit(
            "item",
            400 * 1024,
            size ->
                new LedgerRow(Integer.toString(size % 10), 1, "x".repeat(size - aroundPayload))));
  }

  @Override
  protected int rowsPerRequest() {
    return 25;
  }
}
