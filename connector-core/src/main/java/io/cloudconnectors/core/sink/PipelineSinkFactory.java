package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.option.JobOptions;
import java.util.ArrayList;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.util.OptionRule;
import org.apache.seatunnel.api.table.connector.TableSink;
import org.apache.seatunnel.api.table.factory.TableSinkFactory;
import org.apache.seatunnel.api.table.factory.TableSinkFactoryContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A connector's sink is this, its own options, and a {@link SinkTable}. */
public abstract class PipelineSinkFactory
    implements TableSinkFactory<SeaTunnelRow, Void, Void, Void> {
  /** The options beyond {@link SinkOptions}. */
  protected abstract List<Option<?>> options();

  /** Reads and checks the options. The target may not exist yet. */
  protected abstract SinkTable table(JobOptions options, Upstream upstream);

  private List<Option<?>> allOptions() {
    List<Option<?>> all = new ArrayList<>(options());
    all.addAll(SinkOptions.ALL);
    return all;
  }

  @Override
  public final OptionRule optionRule() {
    return JobOptions.rule(allOptions());
  }

  /** Engines probe this method with a null context, so all work is left to its result. */
  @Override
  public final TableSink<SeaTunnelRow, Void, Void, Void> createSink(
      TableSinkFactoryContext context) {
    return () -> {
      JobOptions options =
          JobOptions.of(factoryIdentifier() + " sink", allOptions(), context.getOptions());
      Upstream upstream = Upstream.of(context.getCatalogTable());
      return PipelineSink.of(
          factoryIdentifier(),
          upstream,
          table(options, upstream),
          SinkSettings.from(options),
          Siblings.join(context.getOptions(), upstream));
    };
  }
}
