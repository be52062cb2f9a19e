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

  /**
   * This matches the option of SeaTunnel 2.3.8 and that of later versions, with their dots kept or
   * taken for blocks.
   */
  private static final Pattern ANNOUNCING =
      Pattern.compile("(?i)(include\\W+schema\\W+changes|schema-changes\\W+enabled)\\W+true");

  private JobFile() {}

  /** The name of a source that emits updates or deletes, if the job can be found and has one. */
  public static Optional<String> changelogSource() {
    try {
      return find().flatMap(JobFile::changelogSource);
    } catch (ConfigException malformed) {
      return Optional.empty();
    }
  }

  /**
   * Whether a source of the job is set to announce schema changes; empty if the job cannot be
   * found.
   */
  public static Optional<Boolean> announcesSchemaChanges() {
    return find().map(JobFile::announcesSchemaChanges);
  }

  static boolean announcesSchemaChanges(Config job) {
    return ANNOUNCING.matcher(job.root().render(ConfigRenderOptions.concise())).find();
  }

  /** Whether the job can be found, has no transform, and has only sinks of this plugin. */
  public static boolean goesStraightTo(String plugin) {
    try {
      return find().map(job -> goesStraightTo(job, plugin)).orElse(false);
    } catch (ConfigException malformed) {
      return false;
    }
  }

  static boolean goesStraightTo(Config unresolved, String plugin) {
    Config job = unresolved.resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true));
    return (!job.hasPath("transform") || Internals.each(job.getValue("transform")).isEmpty())
        && job.getConfigList("sink").stream()
            .allMatch(sink -> matches(sink.root().get("plugin_name"), plugin));
  }

  private static Optional<Config> find() {
    Matcher path = ARGUMENT.matcher(System.getProperty("sun.java.command", ""));
    if (!path.find() || !new File(path.group(1)).isFile()) {
      return Optional.empty();
    }
    try {
      return Optional.of(ConfigFactory.parseFile(new File(path.group(1))));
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
