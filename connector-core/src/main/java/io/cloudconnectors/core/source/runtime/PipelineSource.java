package io.cloudconnectors.core.source.runtime;

import io.cloudconnectors.core.engine.Engine;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.Export;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.enumerator.EnumeratorState;
import io.cloudconnectors.core.source.enumerator.PipelineEnumerator;
import io.cloudconnectors.core.source.reader.PipelineReader;
import io.cloudconnectors.core.source.reader.ReadPlan;
import io.cloudconnectors.core.value.TableHints;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.serialization.Serializer;
import org.apache.seatunnel.api.source.Boundedness;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;
import org.apache.seatunnel.api.source.SupportColumnProjection;
import org.apache.seatunnel.api.source.SupportParallelism;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** The source of every connector. */
public final class PipelineSource
    implements SeaTunnelSource<SeaTunnelRow, Split, EnumeratorState>,
        SupportParallelism,
        SupportColumnProjection {
  private static final long serialVersionUID = 1L;

  private ReadPlan plan;
  private String jobId = "";

  PipelineSource(ReadPlan plan) {
    this.plan = plan;
  }

  @Override
  public String getPluginName() {
    return plan.plugin();
  }

  @Override
  public void setJobContext(JobContext job) {
    Map<String, SourceTable> tables = new LinkedHashMap<>(plan.tables());
    tables.replaceAll((id, table) -> table.in(job.getJobMode()));
    plan = plan.withTables(tables);
    jobId = job.getJobId();
    if (!plan.isBounded() && Engine.current() == Engine.SPARK) {
      throw ConnectorException.invalidJob(
          plan.plugin()
              + " source: an endless read cannot run on Spark, whose checkpoints do not wait for the sink; use Zeta or Flink");
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return plan.isBounded() ? Boundedness.BOUNDED : Boundedness.UNBOUNDED;
  }

  @Override
  public List<CatalogTable> getProducedCatalogTables() {
    return plan.tables().keySet().stream().map(this::produced).collect(Collectors.toList());
  }

  private CatalogTable produced(String id) {
    SourceTable table = Objects.requireNonNull(plan.tables().get(id));
    Export export = plan.exports().get(id);
    return TableHints.asOurs(
        table.limits().appliedTo(export == null ? table.produced() : export.of(table.produced())),
        table.name());
  }

  @Override
  public SourceReader<SeaTunnelRow, Split> createReader(SourceReader.Context context) {
    return new PipelineReader(plan, context, jobId);
  }

  @Override
  public SourceSplitEnumerator<Split, EnumeratorState> createEnumerator(
      SourceSplitEnumerator.Context<Split> context) {
    return restoreEnumerator(context, new EnumeratorState());
  }

  @Override
  public SourceSplitEnumerator<Split, EnumeratorState> restoreEnumerator(
      SourceSplitEnumerator.Context<Split> context, EnumeratorState state) {
    return new PipelineEnumerator(plan, context, state);
  }

  @Override
  public Serializer<Split> getSplitSerializer() {
    return Split.FORMAT;
  }

  @Override
  public Serializer<EnumeratorState> getEnumeratorStateSerializer() {
    return EnumeratorState.FORMAT;
  }
}
