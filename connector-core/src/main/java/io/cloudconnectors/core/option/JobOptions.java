package io.cloudconnectors.core.option;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.jspecify.annotations.Nullable;

/**
 * One plugin's block of a job, read as people type it. Names and enum values match in any letter
 * case, with or without underscores; text is trimmed, and blank text is an option left out.
 */
@Slf4j
@SuppressWarnings(
    "serial") // The engine's parser makes only the JDK's collections, which are serializable.
public final class JobOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The rate of a job that sets no limit. */
  public static final double UNLIMITED = Double.POSITIVE_INFINITY;

  private static final List<String> ENGINE_KEYS =
      Arrays.asList(
          "plugin_name",
          "plugin_input",
          "plugin_output",
          "source_table_name",
          "result_table_name",
          "parallelism");

  private static final double SLOWEST_RATE = 0.01;

  private final String plugin;

  /** The names of the options, by their folded forms. */
  private final Map<String, String> declared;

  private final Map<String, Object> values;

  private JobOptions(String plugin, Map<String, String> declared, Map<String, Object> values) {
    this.plugin = plugin;
    this.declared = declared;
    this.values = values;
  }

  /**
   * Reads a block. An option that is not declared is refused if it resembles one that is, and
   * otherwise named in a warning.
   *
   * @param plugin such as "AmazonDynamoDB sink"
   */
  public static JobOptions of(String plugin, List<Option<?>> declared, ReadonlyConfig config) {
    Map<String, String> names =
        Stream.concat(declared.stream().map(Option::key), ENGINE_KEYS.stream())
            .collect(Collectors.toMap(JobOptions::fold, name -> name, (first, again) -> first));
    Map<String, Object> block = new LinkedHashMap<>();
    for (String key : config.toMap().keySet()) {
      config
          .getOptional(Options.key(key).objectType(Object.class).noDefaultValue())
          .ifPresent(value -> block.put(key, value));
    }
    return new JobOptions(plugin, names, Collections.emptyMap()).overriddenBy(block);
  }

  /** These options with some replaced, as by an entry of {@code tables_configs}. */
  public JobOptions overriddenBy(Map<?, ?> block) {
    Map<String, Object> merged = new HashMap<>(values);
    Map<String, Object> spellings = new HashMap<>();
    OptionValues.nested(block)
        .forEach((key, value) -> {
          String name = fold(key);
          Object other = spellings.put(name, key);
          if (other != null) {
            throw invalid(other + " and " + key + " are one option; remove one of them");
          }
          if (!declared.containsKey(name)) {
            refuseOrIgnore(key);
          }
          merged.put(name, value);
        });
    return new JobOptions(plugin, declared, merged);
  }

  private void refuseOrIgnore(String unknown) {
    List<String> meant = MistakenNames.meantBy(unknown, declared.values());
    if (!meant.isEmpty()) {
      throw invalid(
          "there is no option "
              + Excerpt.of(unknown)
              + "; write "
              + String.join(" or ", meant)
              + ", or remove it");
    }
    log.warn("{} has no option {}; it is ignored", plugin, Excerpt.of(unknown));
  }

  /** Whether the job itself gives the option. */
  public boolean has(Option<?> option) {
    Object value = raw(option);
    return value != null && !(value instanceof String && ((String) value).trim().isEmpty());
  }

  /** The job's value, or else the default; an error if there is neither. */
  public <T> T get(Option<T> option) {
    T value = find(option);
    if (value == null) {
      throw invalid("option " + option.key() + " is required and must not be blank");
    }
    return value;
  }

  /** The job's value, or else the default, if there is one. */
  @SuppressWarnings("unchecked") // The conversion is chosen by the option's own type.
  public <T> @Nullable T find(Option<T> option) {
    Object value = raw(option);
    if (value == null || !has(option)) {
      return option.defaultValue();
    }
    try {
      return (T) OptionValues.convert(value, option.typeReference().getType());
    } catch (BadValueException e) {
      throw invalid("option " + option.key() + " " + e.getMessage());
    }
  }

  /** A number of at least {@code min}. */
  public <T extends Number> T atLeast(Option<T> option, long min) {
    T value = get(option);
    if (value.doubleValue() < (double) min) {
      throw invalid("option " + option.key() + " must be at least " + min + ", not " + value);
    }
    return value;
  }

  /** A limit on a rate; {@link #UNLIMITED} if the job sets none. */
  public double rate(Option<Double> option) {
    Double rate = find(option);
    if (rate != null && rate < SLOWEST_RATE) {
      throw invalid(
          "option " + option.key() + " must be at least " + SLOWEST_RATE + ", not " + rate);
    }
    return rate == null ? UNLIMITED : rate;
  }

  /** Refuses a job that sets both. */
  public void requireAtMostOne(Option<?> one, Option<?> other) {
    if (has(one) && has(other)) {
      throw invalid(
          "options " + one.key() + " and " + other.key() + " contradict each other; remove one");
    }
  }

  /** Text in which spaces matter and "" is a value, such as a delimiter or a key. */
  public @Nullable String verbatim(Option<String> option) {
    Object value = raw(option);
    return value instanceof String ? (String) value : find(option);
  }

  public @Nullable Secret secret(Option<String> option) {
    String value = find(option);
    return value == null ? null : new Secret(value);
  }

  /** The values of the options that the job sets, as a block that can be read again. */
  public Map<String, Object> block() {
    return new HashMap<>(values);
  }

  /** The same, for only these of the options. */
  public Map<String, Object> only(List<Option<?>> options) {
    Map<String, Object> block = block();
    block
        .keySet()
        .retainAll(options.stream().map(option -> fold(option.key())).collect(Collectors.toSet()));
    return block;
  }

  /** An error that names this plugin. */
  public ConnectorException invalid(String reason) {
    return ConnectorException.invalidJob(plugin + ": " + reason);
  }

  private @Nullable Object raw(Option<?> option) {
    String name = fold(option.key());
    if (!declared.containsKey(name)) {
      throw new IllegalStateException(plugin + " reads the undeclared option " + option.key());
    }
    return values.get(name);
  }

  /** What all spellings of a name have in common. */
  static String fold(String name) {
    return name.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
  }
}
