package io.cloudconnectors.core.option;

import java.util.ArrayList;
import java.util.List;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.configuration.util.OptionRule;
import org.apache.seatunnel.api.table.factory.Factory;

/** What the factories of sources and sinks have in common: a name, and the options they declare. */
public abstract class PluginFactory implements Factory {
  private final String plugin;
  private final String role;
  private final List<Option<?>> declared = new ArrayList<>();

  /**
   * Declares a plugin.
   *
   * @param role "source" or "sink"
   * @param options all of them, in groups
   */
  protected PluginFactory(String plugin, String role, List<List<Option<?>>> options) {
    this.plugin = plugin;
    this.role = role;
    options.forEach(declared::addAll);
  }

  @Override
  public final String factoryIdentifier() {
    return plugin;
  }

  /** The engine is to require nothing, since our own messages say more. */
  @Override
  public final OptionRule optionRule() {
    return OptionRule.builder().optional(declared.toArray(new Option<?>[0])).build();
  }

  /** Reads the plugin's block of a job. */
  protected final JobOptions read(ReadonlyConfig block) {
    return JobOptions.of(plugin + " " + role, declared, block);
  }
}
