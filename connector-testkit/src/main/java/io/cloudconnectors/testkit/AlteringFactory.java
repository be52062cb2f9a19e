package io.cloudconnectors.testkit;

import java.io.Serializable;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.configuration.util.OptionRule;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.table.connector.TableSource;
import org.apache.seatunnel.api.table.factory.TableSourceFactory;
import org.apache.seatunnel.api.table.factory.TableSourceFactoryContext;

/** The {@code Altering} source, whose tables change their schemas on Zeta. */
public final class AlteringFactory implements TableSourceFactory {
  public static final String NAME = "Altering";

  /**
   * A folder. A step does not begin while there is a file in it that has the step's number for its
   * name.
   */
  static final Option<String> GATES = Options.key("gates").stringType().noDefaultValue();

  /**
   * The step whose schema the job is planned with, as a job that is submitted again has the
   * database's latest.
   */
  static final Option<Integer> PLANNED_STEP = Options.key("planned_step").intType().defaultValue(0);

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public OptionRule optionRule() {
    return OptionRule.builder()
        .required(GATES)
        .optional(PLANNED_STEP, GeneratorFactory.TABLES)
        .build();
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T, P extends SourceSplit, S extends Serializable> TableSource<T, P, S> createSource(
      TableSourceFactoryContext context) {
    return () -> (SeaTunnelSource<T, P, S>) (Object) new AlteringSource(context.getOptions());
  }

  @Override
  public Class<AlteringSource> getSourceClass() {
    return AlteringSource.class;
  }
}
