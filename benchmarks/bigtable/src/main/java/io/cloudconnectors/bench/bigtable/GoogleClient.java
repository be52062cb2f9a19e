package io.cloudconnectors.bench.bigtable;

import com.google.cloud.bigtable.data.v2.BigtableDataClient;
import com.google.cloud.bigtable.data.v2.BigtableDataSettings;
import com.google.cloud.bigtable.data.v2.models.TableId;
import com.google.cloud.bigtable.data.v2.stub.EnhancedBigtableStubSettings.DirectPathConfig;
import com.google.cloud.bigtable.data.v2.stub.metrics.NoopMetricsProvider;
import io.cloudconnectors.bench.Trial;
import java.io.IOException;

/** Google's data client for the peers, with everything off that would call another host. */
final class GoogleClient {
  static final TableId TABLE = TableId.of(BigtableServer.TABLE);

  private GoogleClient() {}

  static BigtableDataSettings.Builder settings(Trial trial) {
    return offline(
        BigtableDataSettings.newBuilderForEmulator("127.0.0.1", trial.port())
            .setProjectId("bench")
            .setInstanceId("bench"));
  }

  static BigtableDataSettings.Builder offline(BigtableDataSettings.Builder settings) {
    settings.setMetricsProvider(NoopMetricsProvider.INSTANCE);
    settings
        .stubSettings()
        .disableInternalMetrics()
        .setDirectPathConfig(DirectPathConfig.FORCED_OFF)
        .setSessionsEnabled(false);
    return settings;
  }

  static BigtableDataClient open(Trial trial) throws IOException {
    return BigtableDataClient.create(settings(trial).build());
  }
}
