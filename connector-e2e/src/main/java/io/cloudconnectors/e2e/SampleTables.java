package io.cloudconnectors.e2e;

import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Rows;
import io.cloudconnectors.testkit.Shape;

/** The DynamoDB tables from which the examples start. */
final class SampleTables {
  private SampleTables() {}

  /** The job that fills {@code every_type} and {@code profiles} with this many rows each. */
  static Job job(LocalServices services, int rows) {
    StandIn dynamoDb = services.get(Service.DYNAMODB);
    Block sink = new Block(dynamoDb.plugin(), dynamoDb.connection());
    return new Job()
        .flow(Block.generator(new Rows(Shape.EVERY_TYPE, rows)), sink.with("table", "every_type"))
        .flow(Block.generator(new Rows(Shape.NESTED, rows)), sink.with("table", "profiles"));
  }
}
