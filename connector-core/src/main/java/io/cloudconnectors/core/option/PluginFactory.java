package io.cloudconnectors.core.option;

import java.util.ArrayList;
import java.util.Collections;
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
   * @param role "source", "sink" or "catalog"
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

  /** The option that names a table: "table" or "topic". */
  public abstract Option<String> tableOption();

  /** The options without which the plugin cannot run, for SeaTunnel's web console. */
  public List<Option<?>> required() {
    return Collections.emptyList();
  }

  /**
   * The engine would refuse a required option that is spelled in another letter case, or stands in
   * each entry of a list. So each falls back on a key that every block has, and our own check
   * decides, whose message says more.
   */
  @Override
  public final OptionRule optionRule() {
    OptionRule.Builder rule = OptionRule.builder();
    for (Option<?> option : declared) {
      if (required().contains(option)) {
        rule.required(
            OptionBuilders.text(option.key(), option.getDescription())
                .withFallbackKeys("plugin_name"));
      } else {
        rule.optional(option);
      }
    }
    return rule.build();
  }

  /** Reads the plugin's block of a job. */
  public final JobOptions read(ReadonlyConfig block) {
    return JobOptions.of(plugin + " " + role, declared, block);
  }
}
