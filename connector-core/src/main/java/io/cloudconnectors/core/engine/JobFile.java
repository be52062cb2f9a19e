package io.cloudconnectors.core.engine;

import java.io.File;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.seatunnel.shade.com.typesafe.config.Config;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigException;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigFactory;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigObject;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigRenderOptions;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigResolveOptions;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/**
 * The file of the job that this JVM was started to submit. An engine that turns every row into an
 * INSERT tells a sink nothing of it, so only the job itself shows that it has a changelog.
 */
public final class JobFile {
  private static final Pattern ARGUMENT = Pattern.compile(" (?:--config|-c)[ =](.+?)(?= -|$)");

  private JobFile() {}

  /** The name of a source that emits updates or deletes, if the job can be found and has one. */
  public static Optional<String> changelogSource() {
    Matcher path = ARGUMENT.matcher(System.getProperty("sun.java.command", ""));
    if (!path.find() || !new File(path.group(1)).isFile()) {
      return Optional.empty();
    }
    try {
      return changelogSource(ConfigFactory.parseFile(new File(path.group(1))));
    } catch (ConfigException otherLanguage) {
      return Optional.empty();
    }
  }

  static Optional<String> changelogSource(Config job) {
    return job
        .resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true))
        .getConfigList("source")
        .stream()
        .filter(source -> isChangelog(source.root()))
        .map(source -> source.getString("plugin_name"))
        .findFirst();
  }

  /**
   * Any depth is searched, since each of a source's tables may have a format or rows of its own.
   */
  private static boolean isChangelog(ConfigValue block) {
    if (block instanceof ConfigObject) {
      ConfigObject options = (ConfigObject) block;
      if (matches(options.get("plugin_name"), ".*-cdc")
          || matches(options.get("format"), "(canal|debezium|maxwell|ogg)_json")
          || matches(options.get("kind"), "delete|update_before")) {
        return true;
      }
    }
    return Internals.each(block).stream().anyMatch(part -> isChangelog((ConfigValue) part));
  }

  /** A value is rendered and not read, because it may still be a variable. */
  private static boolean matches(@Nullable ConfigValue value, String pattern) {
    return value != null
        && value.render(ConfigRenderOptions.concise()).matches("(?i)\" *(" + pattern + ") *\"");
  }
}
