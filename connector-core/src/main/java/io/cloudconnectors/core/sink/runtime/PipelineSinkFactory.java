package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.JobFile;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.PluginFactory;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.TableHints;
import io.cloudconnectors.core.verify.VerifiableTable;
import io.cloudconnectors.core.verify.VerifyOptions;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.connector.TableSink;
import org.apache.seatunnel.api.table.factory.TableSinkFactory;
import org.apache.seatunnel.api.table.factory.TableSinkFactoryContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A connector's sink is this, its own options, and a {@link SinkTable}. */
public abstract class PipelineSinkFactory extends PluginFactory
    implements TableSinkFactory<SeaTunnelRow, WriterState, Tally, Tally> {
  private final List<Option<?>> shared;

  /**
   * Declares a sink that has {@link SinkOptions} and these.
   *
   * @param shared the options that the connector's source has too
   */
  protected PipelineSinkFactory(String plugin, List<Option<?>> shared, Option<?>... own) {
    super(plugin, "sink", Arrays.asList(shared, Arrays.asList(own), SinkOptions.ALL));
    this.shared = shared;
  }

  /** Reads and checks the options. The target may not exist yet. */
  protected abstract SinkTable table(JobOptions options, Upstream upstream);

  /** Engines probe this method with a null context, so all work is left to its result. */
  @Override
  public final TableSink<SeaTunnelRow, WriterState, Tally, Tally> createSink(
      TableSinkFactoryContext context) {
    return () -> {
      JobOptions options = read(context.getOptions());
      Upstream upstream = Upstream.of(context.getCatalogTable());
      SinkTable table = table(options, upstream);
      if (table instanceof VerifiableTable) {
        VerifyOptions.from(options);
      } else if (options.get(SinkOptions.SINK_MODE).compares()) {
        throw options.invalid(
            "records cannot be looked up by key, so sink_mode must be write or dry_run");
      }
      boolean fromDatabase =
          context.getCatalogTable().getTableSchema().getColumns().stream()
              .anyMatch(column -> column.getSourceType() != null);
      CatalogTable written =
          TableHints.table(
              factoryIdentifier(),
              upstream.fillIn(options, tableOption()),
              context.getCatalogTable().getTableSchema());
      return PipelineSink.of(
          new SinkIdentity(factoryIdentifier(), options.only(shared), written),
          options,
          upstream,
          table,
          SiblingTableFilter.join(context.getOptions(), upstream),
          !upstream.ours() && JobFile.announcesSchemaChanges().orElse(fromDatabase));
    };
  }

  /** Creates the table that the block names, for rows of this definition. */
  public final void create(ReadonlyConfig block, CatalogTable definition) {
    TableAdmin admin = table(read(block), Upstream.of(definition)).administer();
    try {
      admin.create();
    } finally {
      admin.close();
    }
  }
}
