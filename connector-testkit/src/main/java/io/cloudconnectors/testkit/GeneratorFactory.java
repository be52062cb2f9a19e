package io.cloudconnectors.testkit;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.configuration.util.OptionRule;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.table.connector.TableSource;
import org.apache.seatunnel.api.table.factory.TableSourceFactory;
import org.apache.seatunnel.api.table.factory.TableSourceFactoryContext;

/** The {@code Generator} source, which emits {@link Rows} on every supported engine. */
public final class GeneratorFactory implements TableSourceFactory {
  public static final String NAME = "Generator";

  static final Option<Shape> SHAPE =
      Options.key("shape").enumType(Shape.class).defaultValue(Shape.LEDGER);
  static final Option<Long> ROWS = Options.key("rows").longType().noDefaultValue();
  static final Option<Long> KEYS = Options.key("keys").longType().defaultValue(Long.MAX_VALUE);

  /** Whether rows have the kinds of {@link Rows#kind}, with an UPDATE_BEFORE for each update. */
  static final Option<Boolean> CHANGELOG =
      Options.key("changelog").booleanType().defaultValue(false);

  /** Whether the source stays open after its last row, as a quiet stream does. */
  static final Option<Boolean> ENDLESS = Options.key("endless").booleanType().defaultValue(false);

  /** A column whose removal the source announces after its last row, as a CDC source would. */
  static final Option<String> DROP_COLUMN =
      Options.key("drop_column").stringType().noDefaultValue();

  /** Whether the last update lacks its UPDATE_AFTER. */
  static final Option<Boolean> ENDS_INSIDE_UPDATE =
      Options.key("ends_inside_update").booleanType().defaultValue(false);

  /** Every table gets all the rows. */
  static final Option<List<String>> TABLES =
      Options.key("tables").listType().defaultValue(Collections.singletonList("generated"));

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public OptionRule optionRule() {
    return OptionRule.builder()
        .required(ROWS)
        .optional(SHAPE, KEYS, CHANGELOG, ENDLESS, DROP_COLUMN, ENDS_INSIDE_UPDATE, TABLES)
        .build();
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T, P extends SourceSplit, S extends Serializable> TableSource<T, P, S> createSource(
      TableSourceFactoryContext context) {
    return () -> (SeaTunnelSource<T, P, S>) (Object) new Generator(context.getOptions());
  }

  @Override
  public Class<Generator> getSourceClass() {
    return Generator.class;
  }
}
