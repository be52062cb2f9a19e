package io.cloudconnectors.testkit;

import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.configuration.util.OptionRule;
import org.apache.seatunnel.api.table.connector.TableSink;
import org.apache.seatunnel.api.table.factory.TableSinkFactory;
import org.apache.seatunnel.api.table.factory.TableSinkFactoryContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** The {@code Recorder} sink, which leaves a {@link Recording} in a folder. */
public final class RecorderFactory implements TableSinkFactory<SeaTunnelRow, Void, Void, Void> {
  public static final String NAME = "Recorder";

  static final Option<String> PATH = Options.key("path").stringType().noDefaultValue();

  /** Without the rows, a recording holds only their {@link Receipt}. */
  static final Option<Boolean> KEEP_ROWS =
      Options.key("keep_rows").booleanType().defaultValue(true);

  /** Whether the sink fails at its first row. */
  static final Option<Boolean> REFUSING = Options.key("refusing").booleanType().defaultValue(false);

  /** How long the sink takes for each row. */
  static final Option<Integer> PAUSE_MS = Options.key("pause_ms").intType().defaultValue(0);

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public OptionRule optionRule() {
    return OptionRule.builder().required(PATH).optional(REFUSING, KEEP_ROWS, PAUSE_MS).build();
  }

  @Override
  public TableSink<SeaTunnelRow, Void, Void, Void> createSink(TableSinkFactoryContext context) {
    return () ->
        new Recorder(
            context.getOptions().get(PATH),
            context.getOptions().get(KEEP_ROWS),
            context.getOptions().get(REFUSING),
            context.getOptions().get(PAUSE_MS),
            context.getCatalogTable().getTableId().toTablePath().toString());
  }
}
