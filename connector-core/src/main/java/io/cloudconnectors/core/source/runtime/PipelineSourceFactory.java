package io.cloudconnectors.core.source.runtime;

import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.PluginFactory;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.source.Export;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.reader.ReadPlan;
import io.cloudconnectors.core.source.replay.Replay;
import io.cloudconnectors.core.value.TableHints;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.table.connector.TableSource;
import org.apache.seatunnel.api.table.factory.TableSourceFactory;
import org.apache.seatunnel.api.table.factory.TableSourceFactoryContext;

/** A connector's source is this, its own options, and a {@link SourceTable}. */
public abstract class PipelineSourceFactory extends PluginFactory implements TableSourceFactory {
  /**
   * Declares a source that has {@link SourceOptions} and these.
   *
   * @param shared the options that the connector's sink has too
   */
  protected PipelineSourceFactory(String plugin, List<Option<?>> shared, Option<?>... own) {
    this(plugin, shared, Collections.emptyList(), own);
  }

  /** The same with further groups of options. */
  protected PipelineSourceFactory(
      String plugin, List<Option<?>> shared, List<List<Option<?>>> groups, Option<?>... own) {
    super(
        plugin,
        "source",
        Stream.concat(Stream.of(shared, Arrays.asList(own), SourceOptions.ALL), groups.stream())
            .collect(Collectors.toList()));
  }

  /** Plans one table, and fails for whatever can be known to be wrong before a row is read. */
  protected abstract SourceTable table(JobOptions options);

  /** The names of all tables that the connection reaches. */
  public abstract List<String> tableNames(JobOptions options);

  @Override
  public final Class<PipelineSource> getSourceClass() {
    return PipelineSource.class;
  }

  /** Engines probe this method with a null context, so all work is left to its result. */
  @Override
  @SuppressWarnings("unchecked") // The interface lets the caller choose types that only we know.
  public final <T, S extends SourceSplit, C extends Serializable> TableSource<T, S, C> createSource(
      TableSourceFactoryContext context) {
    return () -> (SeaTunnelSource<T, S, C>) plan(read(context.getOptions()));
  }

  private PipelineSource plan(JobOptions options) {
    Map<String, SourceTable> tables = new LinkedHashMap<>();
    Map<String, Export> exports = new HashMap<>();
    if (options.has(SourceOptions.REPLAY_PATH)) {
      List<SourceTable> replayed = Replay.plan(factoryIdentifier(), options);
      requireTablesApart(options, replayed.size(), "replay each table's letters by themselves");
      for (SourceTable table : replayed) {
        if (tables.put(TableHints.id(table.produced()), table) != null) {
          throw options.invalid(
              "replay_path holds letters of different tables that are called "
                  + TableHints.id(table.produced())
                  + "; replay them apart");
        }
      }
    } else {
      addTables(options, tables, exports);
    }
    return new PipelineSource(
        new ReadPlan(
            factoryIdentifier(),
            tables,
            exports,
            SourceOptions.retries(options),
            BadRowPolicy.from(options)));
  }

  private void addTables(
      JobOptions options, Map<String, SourceTable> tables, Map<String, Export> exports) {
    List<JobOptions> entries =
        entries(options).stream()
            .flatMap(entry -> matching(options.overriddenBy(entry)))
            .collect(Collectors.toList());
    requireTablesApart(
        options, entries.size(), "give each table of tables_configs a source of its own");
    for (JobOptions entry : entries) {
      SourceTable table = table(entry);
      String id = TableHints.id(table.produced());
      exports.put(id, Export.from(entry));
      if (tables.put(id, table) != null) {
        throw options.invalid(
            "two entries of tables_configs are both called "
                + id
                + "; name them apart with schema { table = ... }");
      }
    }
  }

  private static void requireTablesApart(JobOptions options, int tables, String remedy) {
    if (tables > 1 && !EngineFeatures.CURRENT.keepsTablesApart()) {
      throw options.invalid(
          "this SeaTunnel does not tell tables' rows apart on Flink or Spark; " + remedy);
    }
  }

  private static List<Map<String, Object>> entries(JobOptions options) {
    options.requireAtMostOne(SourceOptions.TABLES_CONFIGS, SourceOptions.TABLE_LIST);
    Option<List<Map<String, Object>>> list =
        options.has(SourceOptions.TABLE_LIST)
            ? SourceOptions.TABLE_LIST
            : SourceOptions.TABLES_CONFIGS;
    if (options.has(list) && options.get(list).isEmpty()) {
      throw options.invalid("option " + list.key() + " must list at least one table");
    }
    return options.has(list)
        ? options.get(list)
        : Collections.singletonList(Collections.emptyMap());
  }

  /** The options of each table that the pattern matches; these alone if they have none. */
  private Stream<JobOptions> matching(JobOptions options) {
    if (!options.has(SourceOptions.TABLE_PATTERN)) {
      return Stream.of(options);
    }
    options.requireAtMostOne(SourceOptions.TABLE_PATTERN, tableOption());
    Pattern pattern;
    try {
      pattern = Pattern.compile(options.get(SourceOptions.TABLE_PATTERN), Pattern.CASE_INSENSITIVE);
    } catch (PatternSyntaxException e) {
      throw options.invalid(
          "option table_pattern is no regular expression, such as \"orders_.*\": "
              + e.getDescription());
    }
    List<String> all = tableNames(options);
    List<String> names =
        all.stream()
            .filter(name -> pattern.matcher(name).matches())
            .sorted()
            .collect(Collectors.toList());
    if (names.isEmpty()) {
      throw options.invalid(
          "option table_pattern is a regular expression for a whole name, such as \"orders_.*\", and matches none of "
              + Excerpt.of(all));
    }
    return names.stream()
        .map(name -> options.overriddenBy(Collections.singletonMap(tableOption().key(), name)));
  }
}
