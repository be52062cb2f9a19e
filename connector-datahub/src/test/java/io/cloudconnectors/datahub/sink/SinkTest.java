package io.cloudconnectors.datahub.sink;

import io.cloudconnectors.core.contract.ServiceTest;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.AfterEach;

/** A test of the sink against the mock. */
abstract class SinkTest extends ServiceTest<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @AfterEach
  void restorePermissions() {
    service.mock().deny();
  }

  /** A topic with one shard. */
  String newTopic(String... fields) {
    String topic = newName();
    service.createTopic(topic, 1, fields);
    return topic;
  }

  /** No option but those given and those that find the topic. */
  SinkRun open(String topic, String options, CatalogTable upstream) throws Exception {
    return new SinkRun(
        new DataHubSinkFactory(), Tables.with(service.sourceOptions(topic), options), upstream);
  }

  void write(String topic, String options, String fields, SeaTunnelRow... rows) throws Exception {
    try (SinkRun run = open(topic, options, Tables.of("t", "fields { " + fields + " }"))) {
      for (SeaTunnelRow row : rows) {
        run.write(row);
      }
    }
  }
}
