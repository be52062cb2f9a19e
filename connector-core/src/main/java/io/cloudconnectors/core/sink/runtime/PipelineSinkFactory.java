package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.PluginFactory;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.Upstream;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.connector.TableSink;
import org.apache.seatunnel.api.table.factory.TableSinkFactory;
import org.apache.seatunnel.api.table.factory.TableSinkFactoryContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A connector's sink is this, its own options, and a {@link SinkTable}. */
public abstract class PipelineSinkFactory extends PluginFactory
    implements TableSinkFactory<SeaTunnelRow, WriterState, Void, Void> {
  /**
   * Declares a sink that has {@link SinkOptions} and these.
   *
   * @param shared the options that the connector's source has too
   */
  protected PipelineSinkFactory(String plugin, List<Option<?>> shared, Option<?>... own) {
    super(plugin, "sink", Arrays.asList(shared, Arrays.asList(own), SinkOptions.ALL));
  }

  /** Reads and checks the options. The target may not exist yet. */
  protected abstract SinkTable table(JobOptions options, Upstream upstream);

  /** Engines probe this method with a null context, so all work is left to its result. */
  @Override
  public final TableSink<SeaTunnelRow, WriterState, Void, Void> createSink(
      TableSinkFactoryContext context) {
    return () -> {
      JobOptions options = read(context.getOptions());
      Upstream upstream = Upstream.of(context.getCatalogTable());
      return PipelineSink.of(
          factoryIdentifier(),
          upstream,
          table(options, upstream),
          SinkSettings.from(options),
          SiblingTableFilter.join(context.getOptions(), upstream));
    };
  }
}
