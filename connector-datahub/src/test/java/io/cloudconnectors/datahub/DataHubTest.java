package io.cloudconnectors.datahub;

import io.cloudconnectors.core.contract.ServiceTest;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.AfterEach;

/** A test against the stand-in, with short ways to run a sink or a source. */
public abstract class DataHubTest extends ServiceTest<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @AfterEach
  void restorePermissions() {
    service.mock().deny();
    service.mock().watch(_ -> {});
  }

  /** A topic with one shard. */
  protected String newTopic(String... fields) {
    String topic = newName();
    service.createTopic(topic, 1, fields);
    return topic;
  }

  /** No option but those given and those that find the topic. */
  protected Map<String, Object> options(String topic, String more) {
    return Tables.with(service.sourceOptions(topic), more);
  }

  protected SinkRun open(String topic, String options, CatalogTable upstream) throws Exception {
    return new SinkRun(new DataHubSinkFactory(), options(topic, options), upstream);
  }

  protected void write(String topic, String options, String fields, SeaTunnelRow... rows)
      throws Exception {
    try (SinkRun run = open(topic, options, Tables.of("t", "fields { " + fields + " }"))) {
      for (SeaTunnelRow row : rows) {
        run.write(row);
      }
      run.checkpoint();
    }
  }

  /** Stores a record with Alibaba's client. */
  protected void put(String topic, String... values) {
    service.put(topic, List.of(service.record(topic, values)));
  }

  protected PipelineSource build(String topic, String options, JobMode mode) {
    return SourceRun.build(new DataHubSourceFactory(), options(topic, options), mode);
  }

  protected SourceRun stream(String topic, String options, SourceRun.State state) throws Exception {
    return new SourceRun(build(topic, options, JobMode.STREAMING), 1, state);
  }

  protected List<SeaTunnelRow> read(String topic, String options) throws Exception {
    try (SourceRun run = new SourceRun(build(topic, options, JobMode.BATCH), 1, null)) {
      run.toEnd();
      run.checkpoint();
      return run.rows();
    }
  }
}
