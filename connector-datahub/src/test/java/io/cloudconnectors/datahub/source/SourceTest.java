package io.cloudconnectors.datahub.source;

import io.cloudconnectors.core.contract.ServiceTest;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.PipelineSource;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.util.List;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;

/** A test of the source against the mock. */
abstract class SourceTest extends ServiceTest<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  /** A topic with one shard. */
  String newTopic(String... fields) {
    String topic = newName();
    service.createTopic(topic, 1, fields);
    return topic;
  }

  void put(String topic, String... values) {
    service.put(topic, List.of(service.record(topic, values)));
  }

  PipelineSource build(String topic, String options, JobMode mode) {
    return SourceRun.build(
        new DataHubSourceFactory(), Tables.with(service.sourceOptions(topic), options), mode);
  }

  SourceRun stream(String topic, String options, SourceRun.State state) throws Exception {
    return new SourceRun(build(topic, options, JobMode.STREAMING), 1, state);
  }

  List<SeaTunnelRow> read(String topic, String options) throws Exception {
    try (SourceRun run = new SourceRun(build(topic, options, JobMode.BATCH), 1, null)) {
      run.toEnd();
      run.checkpoint();
      return run.rows();
    }
  }
}
