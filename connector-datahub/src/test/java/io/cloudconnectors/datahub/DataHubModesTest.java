package io.cloudconnectors.datahub;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.SinkModeContract;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.util.List;
import org.junit.jupiter.api.Test;

class DataHubModesTest extends SinkModeContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new DataHubSinkFactory();
  }

  @Override
  protected PipelineSourceFactory sourceFactory() {
    return new DataHubSourceFactory();
  }

  @Override
  protected List<String> forecastOfNewLedger() {
    return List.of("shards and the fields id, version, payload", "5 MB a second for each");
  }

  @Test
  void aTopicCannotBeVerified() {
    assertThatThrownBy(() -> run(newLedger(), "sink_mode = verify", List.of()))
        .hasMessageContaining("write or dry_run");
  }
}
