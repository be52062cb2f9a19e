package io.cloudconnectors.bench.bigtable;

import com.google.cloud.bigtable.data.v2.BigtableDataSettings;
import java.util.function.BiFunction;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory;
import org.apache.beam.sdk.extensions.gcp.options.GcpOptions;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Beam's direct runner without its test checks, and the hook that keeps its client offline. */
public final class Beam
    implements BiFunction<
        BigtableDataSettings.Builder, PipelineOptions, BigtableDataSettings.Builder> {
  static final int THREADS = 4;

  static Pipeline pipeline() {
    DirectOptions options = PipelineOptionsFactory.as(DirectOptions.class);
    options.setTargetParallelism(THREADS);
    options.setEnforceEncodability(false);
    options.setEnforceImmutability(false);
    options.as(GcpOptions.class).setProject("bench");
    options.as(GcpOptions.class).setCredentialFactoryClass(NoopCredentialFactory.class);
    ExperimentalOptions.addExperiment(
        options.as(ExperimentalOptions.class),
        "bigtable_settings_override=" + Beam.class.getName());
    return Pipeline.create(options);
  }

  @Override
  public BigtableDataSettings.Builder apply(
      BigtableDataSettings.Builder settings, PipelineOptions options) {
    return GoogleClient.offline(settings);
  }
}
