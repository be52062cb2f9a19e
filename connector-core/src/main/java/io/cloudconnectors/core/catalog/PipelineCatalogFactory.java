package io.cloudconnectors.core.catalog;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.PluginFactory;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.Getter;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.Catalog;
import org.apache.seatunnel.api.table.factory.CatalogFactory;

/** A connector's catalog is this, its source and its sink, and a way to drop a table. */
public abstract class PipelineCatalogFactory extends PluginFactory implements CatalogFactory {
  @Getter(AccessLevel.PACKAGE)
  private final PipelineSourceFactory source;

  @Getter(AccessLevel.PACKAGE)
  private final PipelineSinkFactory sink;

  private final List<Option<?>> connection;

  /** The options are those for connecting, which the source and the sink have too. */
  protected PipelineCatalogFactory(
      List<Option<?>> connection, PipelineSourceFactory source, PipelineSinkFactory sink) {
    super(source.factoryIdentifier(), "catalog", Collections.singletonList(connection));
    this.connection = connection;
    this.source = source;
    this.sink = sink;
  }

  /** Drops a table if it exists. */
  protected abstract void drop(JobOptions options, String table);

  @Override
  public final Option<String> tableOption() {
    return source.tableOption();
  }

  @Override
  public final List<Option<?>> required() {
    return source.required();
  }

  @Override
  public final Catalog createCatalog(String name, ReadonlyConfig options) {
    return new PipelineCatalog(name, this, source.read(options).only(connection));
  }

  final JobOptions options(Map<String, Object> block) {
    return source.read(ReadonlyConfig.fromMap(block));
  }
}
