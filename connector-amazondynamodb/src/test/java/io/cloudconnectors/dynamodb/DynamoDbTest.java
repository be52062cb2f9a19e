package io.cloudconnectors.dynamodb;

import io.cloudconnectors.core.contract.ServiceTest;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.dynamodb.sink.DynamoDbSinkFactory;
import io.cloudconnectors.dynamodb.source.DynamoDbSourceFactory;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.util.List;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A test against the stand-in, with short ways to run a sink or a source. */
public abstract class DynamoDbTest extends ServiceTest<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() {
    return new DynamoDbStandIn();
  }

  protected String newTable(String... keys) {
    String table = newName();
    service.create(table, keys);
    return table;
  }

  protected void write(String table, String options, String fields, SeaTunnelRow... rows)
      throws Exception {
    SinkRun.write(
        new DynamoDbSinkFactory(),
        Tables.with(service.options(table), options),
        Tables.of("upstream", "fields { " + fields + " }"),
        List.of(rows));
  }

  protected List<SeaTunnelRow> read(String table, String options, String fields) throws Exception {
    return SourceRun.read(
        new DynamoDbSourceFactory(),
        Tables.with(service.options(table), "schema { fields { " + fields + " } }\n" + options),
        1);
  }
}
