package io.cloudconnectors.core.source;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.Engine;
import io.cloudconnectors.core.report.BadRowPolicy;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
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
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public final class PipelineSource
    implements SeaTunnelSource<SeaTunnelRow, Split, Lineage>,
        SupportParallelism,
        SupportColumnProjection {
  private static final long serialVersionUID = 1L;

  private final String plugin;

  /** By their ids, in the job's order. */
  private final Map<String, SourceTable> tables;

  private final long readTimeoutMillis;
  private final BadRowPolicy badRows;

  @Override
  public String getPluginName() {
    return plugin;
  }

  @Override
  public void setJobContext(JobContext job) {
    tables.replaceAll((id, table) -> table.in(job.getJobMode()));
    if (!isBounded() && Engine.current() == Engine.SPARK) {
      throw ConnectorException.invalidJob(
          plugin
              + " source: an endless read cannot run on Spark, whose checkpoints do not wait for the sink; use Zeta or Flink");
    }
  }

  private boolean isBounded() {
    return tables.values().stream().allMatch(SourceTable::isBounded);
  }

  @Override
  public Boundedness getBoundedness() {
    return isBounded() ? Boundedness.BOUNDED : Boundedness.UNBOUNDED;
  }

  @Override
  public List<CatalogTable> getProducedCatalogTables() {
    return tables.values().stream().map(SourceTable::produced).collect(Collectors.toList());
  }

  @Override
  public SourceReader<SeaTunnelRow, Split> createReader(SourceReader.Context context) {
    ReadReport report = new ReadReport(plugin, badRows, context.getMetricsContext());
    return new PipelineReader(
        context,
        new Fetcher(tables, readTimeoutMillis, report.meters()),
        report,
        new Commits(tables, readTimeoutMillis),
        isBounded());
  }

  @Override
  public SourceSplitEnumerator<Split, Lineage> createEnumerator(
      SourceSplitEnumerator.Context<Split> context) {
    return restoreEnumerator(context, new Lineage());
  }

  @Override
  public SourceSplitEnumerator<Split, Lineage> restoreEnumerator(
      SourceSplitEnumerator.Context<Split> context, Lineage state) {
    return new PipelineEnumerator(
        context, tables, state, isBounded() ? null : new Discovery(tables, readTimeoutMillis));
  }

  @Override
  public Serializer<Split> getSplitSerializer() {
    return StateFormat.SPLITS;
  }

  @Override
  public Serializer<Lineage> getEnumeratorStateSerializer() {
    return StateFormat.LINEAGE;
  }
}
