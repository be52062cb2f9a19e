package io.cloudconnectors.dynamodb;

import static io.cloudconnectors.core.contract.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Alter;
import io.cloudconnectors.core.contract.MirrorContract;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import org.junit.jupiter.api.Test;

class DynamoDbMirrorTest extends MirrorContract<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSinkFactory sink() {
    return new DynamoDbSinkFactory();
  }

  @Override
  protected PipelineSourceFactory source() {
    return new DynamoDbSourceFactory();
  }

  @Test
  void anyOtherAttributeMayChangeItsType() throws Exception {
    String table = newLedger();
    try (SinkRun run = open(table, "")) {
      run.alter(Alter.modify("version", "string"));
      run.write(row("a", "one", "x"));
    }

    assertThat(service.items(table).getFirst().get("version").s()).isEqualTo("one");
  }

  @Test
  void aKeyOfAnIndexIsNotDropped() throws Exception {
    String table = newName();
    var definition = DynamoDbStandIn.definition(table, "id S", "payload S");
    var keys = definition.build().keySchema();
    service.create(
        definition
            .keySchema(keys.getFirst())
            .globalSecondaryIndexes(index ->
                index
                    .indexName("by_payload")
                    .keySchema(key -> key.attributeName("payload").keyType("HASH"))
                    .projection(projection -> projection.projectionType("ALL"))));

    Alter.assertRefused(open(table, ""), Alter.drop("payload"), "payload", "delete the index");
  }
}
