package io.cloudconnectors.core.sink.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.Upstream;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.junit.jupiter.api.Test;

class ReplicasTest {
  private static final Upstream UPSTREAM =
      Upstream.of(Tables.of("orders", "fields { digest = bytes, id = int }"));
  private static final SinkSettings DEFAULTS =
      SinkSettings.from(JobOptions.of("test", SinkOptions.ALL, ReadonlyConfig.fromMap(Map.of())));
  private static final SinkSettings THREE = DEFAULTS.toBuilder().replicas(3).build();

  @Test
  void rowsAreDealtByAKeyFieldWithAStableHash() {
    assertThat(new Replicas("t", UPSTREAM, List.of(0, 1), THREE).field()).contains(1);
  }

  @Test
  void whatTheEngineWouldDealAtRandomIsRefused() {
    assertThatThrownBy(() -> new Replicas("t", UPSTREAM, List.of(0), THREE))
        .hasMessageContaining("multi_table_sink_replica = 1");
    assertThatThrownBy(
            () -> new Replicas("t", UPSTREAM, List.of(1), THREE).check(Tables.row(null, 1)))
        .hasMessageContaining("does not label its rows");
  }

  @Test
  void oneReplicaNeedsNoDealing() {
    assertThat(new Replicas("t", UPSTREAM, List.of(0), DEFAULTS).field()).isEmpty();
  }
}
