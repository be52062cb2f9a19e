package io.cloudconnectors.core.source.runtime;

import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.PluginFactory;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.reader.ReadPlan;
import io.cloudconnectors.core.value.TableHints;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.table.connector.TableSource;
import org.apache.seatunnel.api.table.factory.TableSourceFactory;
import org.apache.seatunnel.api.table.factory.TableSourceFactoryContext;

/** A connector's source is this, its own options, and a {@link SourceTable}. */
public abstract class PipelineSourceFactory extends PluginFactory implements TableSourceFactory {
  /**
   * Declares a source that has {@link SourceOptions} and these.
   *
   * @param shared the options that the connector's sink has too
   */
  protected PipelineSourceFactory(String plugin, List<Option<?>> shared, Option<?>... own) {
    super(plugin, "source", Arrays.asList(shared, Arrays.asList(own), SourceOptions.ALL));
  }

  /** Plans one table, and fails for whatever can be known to be wrong before a row is read. */
  protected abstract SourceTable table(JobOptions options);

  @Override
  public final Class<PipelineSource> getSourceClass() {
    return PipelineSource.class;
  }

  /** Engines probe this method with a null context, so all work is left to its result. */
  @Override
  @SuppressWarnings("unchecked") // The interface lets the caller choose types that only we know.
  public final <T, S extends SourceSplit, C extends Serializable> TableSource<T, S, C> createSource(
      TableSourceFactoryContext context) {
    return () -> (SeaTunnelSource<T, S, C>) plan(read(context.getOptions()));
  }

  private PipelineSource plan(JobOptions options) {
    List<Map<String, Object>> entries =
        options.has(SourceOptions.TABLES_CONFIGS)
            ? options.get(SourceOptions.TABLES_CONFIGS)
            : Collections.singletonList(Collections.emptyMap());
    if (entries.isEmpty()) {
      throw options.invalid("option tables_configs must list at least one table");
    }
    if (entries.size() > 1 && !EngineFeatures.CURRENT.keepsTablesApart()) {
      throw options.invalid(
          "this SeaTunnel does not tell tables' rows apart on Flink or Spark; give each table of tables_configs a source of its own");
    }
    Map<String, SourceTable> tables = new LinkedHashMap<>();
    for (Map<String, Object> entry : entries) {
      SourceTable table = table(options.overriddenBy(entry));
      String id = TableHints.id(table.produced());
      if (tables.put(id, table) != null) {
        throw options.invalid(
            "two entries of tables_configs are both called "
                + id
                + "; name them apart with schema { table = ... }");
      }
    }
    return new PipelineSource(
        new ReadPlan(
            factoryIdentifier(),
            tables,
            SourceOptions.retries(options),
            BadRowPolicy.from(options)));
  }
}
