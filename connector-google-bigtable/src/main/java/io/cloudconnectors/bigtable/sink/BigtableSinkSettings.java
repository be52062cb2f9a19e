package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.CellEncoding;
import io.cloudconnectors.bigtable.codec.FamilyNotes;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.KeyTemplate;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.StoredFields;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamKey;
import io.cloudconnectors.core.value.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.configuration.Option;
import org.jspecify.annotations.Nullable;

/** The sink's options for one upstream table. */
@Value
@Builder
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class BigtableSinkSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  enum NullMode {
    SKIP,
    EMPTY,
    DELETE
  }

  enum DeleteMode {
    COLUMNS,
    ROW
  }

  TableAddress address;
  List<KeyPart> key;

  /** It is null if the job gives none, which is not the same as an empty one. */
  @Nullable String delimiter;

  /** It is null unless the job gives one, whose fields are then the key's. */
  @Nullable KeyTemplate template;

  /** It is null unless each row is one cell. */
  @Nullable CellLayout cells;

  ColumnLayout layout;
  CellEncoding encoding;
  @Nullable VersionColumn version;
  NewFamilies newFamilies;
  NullMode nullMode;
  DeleteMode deleteMode;
  boolean ignoreDeletes;
  int batchRows;
  SinkSettings pipeline;

  static BigtableSinkSettings from(JobOptions options, Upstream upstream) {
    return from(
        options,
        upstream,
        TableAddress.from(
            options,
            upstream.fillIn(options, BigtableOptions.TABLE),
            SinkOptions.retries(options)));
  }

  static BigtableSinkSettings from(JobOptions options, Upstream upstream, TableAddress address) {
    boolean cellMode =
        BigtableOptions.isCellMode(
            options,
            BigtableSinkFactory.COLUMN_FAMILY,
            BigtableSinkFactory.MAP_COLUMNS,
            BigtableSinkFactory.VERSION_COLUMN,
            BigtableSinkFactory.NULL_MODE,
            BigtableSinkFactory.DELETE_MODE,
            BigtableSinkFactory.ROWKEY_TEMPLATE,
            SinkOptions.IGNORE_DELETES);
    StoredFields stored =
        StoredFields.from(options, upstream, address.name(), Collections.emptyMap());
    KeyTemplate template = template(options, upstream, stored.fields());
    List<Integer> keyFields =
        template == null
            ? keyFields(options, upstream, cellMode)
            : template.indexes().stream().distinct().collect(Collectors.toList());
    if (keyFields.isEmpty()) {
      throw options.invalid("option rowkey_column or rowkey_template must name at least one field");
    }
    stored.requireSameSpelling(keyFields);
    keyFields.forEach(index -> upstream.requireUnpadded(options, upstream.fields().get(index)));
    VersionColumn version = VersionColumn.from(options, upstream, address.name());
    // No source can take a template apart, so its fields are cells too.
    Set<Integer> notCells = new HashSet<>(template == null ? keyFields : Collections.emptyList());
    if (version != null) {
      notCells.add(version.index());
    }
    if (!cellMode) {
      checkKey(options, upstream, address, keyFields, version);
    }
    refuseContradictions(options, upstream);
    return builder()
        .template(template)
        .deleteMode(options.get(BigtableSinkFactory.DELETE_MODE))
        .cells(cellMode ? CellLayout.from(options, upstream, keyFields) : null)
        .encoding(
            CellEncoding.of(
                options, upstream.remainingIndexesOf(options, BigtableOptions.TEXT_COLUMNS)))
        .address(address)
        .newFamilies(NewFamilies.from(options, upstream, cellMode))
        .key(KeyPart.from(options, stored.fields(), keyFields))
        .delimiter(delimiter(options))
        .layout(ColumnLayout.from(options, upstream, stored.fields(), notCells))
        .version(version)
        .nullMode(options.get(BigtableSinkFactory.NULL_MODE))
        .ignoreDeletes(options.get(SinkOptions.IGNORE_DELETES))
        .batchRows(options.atLeast(BigtableSinkFactory.BATCH_MUTATION_SIZE, 1))
        .pipeline(SinkSettings.from(options))
        .build();
  }

  private static @Nullable KeyTemplate template(
      JobOptions options, Upstream upstream, List<Field> fields) {
    for (Option<?> other :
        Arrays.asList(
            BigtableOptions.ROWKEY_COLUMN,
            BigtableOptions.ROWKEY_DELIMITER,
            BigtableOptions.ROWKEY_ENCODING)) {
      options.requireAtMostOne(BigtableSinkFactory.ROWKEY_TEMPLATE, other);
    }
    return options.has(BigtableSinkFactory.ROWKEY_TEMPLATE)
        ? KeyTemplate.parse(
            options,
            BigtableSinkFactory.ROWKEY_TEMPLATE,
            options.get(BigtableSinkFactory.ROWKEY_TEMPLATE),
            upstream,
            fields)
        : null;
  }

  private static List<Integer> keyFields(JobOptions options, Upstream upstream, boolean cellMode) {
    if (options.has(BigtableOptions.ROWKEY_COLUMN)) {
      return upstream.indexesOf(options, BigtableOptions.ROWKEY_COLUMN);
    }
    if (cellMode) {
      return Collections.singletonList(CellLayout.rowkey(options, upstream));
    }
    if (upstream.primaryKey().isEmpty()) {
      throw options.invalid(
          "option rowkey_column is required, because " + upstream.name() + " has no primary key");
    }
    return upstream.indexesOf(upstream.primaryKey(), options, BigtableOptions.ROWKEY_COLUMN);
  }

  /** A job that names its key's fields has none by default, as with SeaTunnel's own sink. */
  private static @Nullable String delimiter(JobOptions options) {
    String given = options.verbatim(BigtableOptions.ROWKEY_DELIMITER);
    return given != null || options.has(BigtableOptions.ROWKEY_COLUMN) ? given : "#";
  }

  private static void refuseContradictions(JobOptions options, Upstream upstream) {
    boolean versioned = options.has(BigtableSinkFactory.VERSION_COLUMN);
    boolean clears =
        !options.get(SinkOptions.IGNORE_DELETES)
            || options.get(BigtableSinkFactory.NULL_MODE) == NullMode.DELETE;
    if (versioned && clears && options.has(BigtableSinkFactory.MAP_COLUMNS)) {
      throw options.invalid(
          "options map_columns and version_column go together only with ignore_deletes = true and without null_mode = delete, because Bigtable cannot clear a family up to a version");
    }
    if (versioned && options.get(BigtableSinkFactory.DELETE_MODE) == DeleteMode.ROW) {
      throw options.invalid(
          "delete_mode = row contradicts version_column, because Bigtable cannot delete a row up to a version");
    }
    if (options.has(BigtableOptions.AUTHORIZED_VIEW_ID)
        && options.get(SinkOptions.DATA_SAVE_MODE) == SinkSettings.DataMode.DROP_DATA) {
      throw options.invalid(
          "data_save_mode = DROP_DATA would empty the whole table, not only authorized_view_id; remove one");
    }
    if (FamilyNotes.isSampled(upstream.notes())) {
      throw options.invalid(
          "the rows of "
              + upstream.name()
              + " have only the columns that a sample has shown; for an exact copy set cell_mode = true in the source and the sink, or else give the source a schema");
    }
  }

  /** The families that are known to be needed before a row is seen. */
  Set<String> families(TableDefinition table) {
    return cells == null ? layout.families(table) : Collections.emptySet();
  }

  /** A row's columns are set, which an aggregate family does not allow. */
  void refuseAggregates(TableDefinition table) {
    List<String> aggregates =
        families(table).stream()
            .filter(family -> TableDefinition.isAggregate(table.family(family)))
            .collect(Collectors.toList());
    if (!aggregates.isEmpty()) {
      throw ConnectorException.invalidJob(
          "Cannot write to "
              + address.name()
              + ": the column families "
              + aggregates
              + " are aggregates, which only cell_mode can write; choose others in column_family");
    }
  }

  /** An exact copy gets all the families of its origin, also those that have no cells. */
  Set<String> familiesToCreate(TableDefinition table) {
    return cells == null ? families(table) : newFamilies.copied().keySet();
  }

  /** A version keeps rows apart too, but only those that differ in it. */
  private static void checkKey(
      JobOptions options,
      Upstream upstream,
      TableAddress address,
      List<Integer> keyFields,
      @Nullable VersionColumn version) {
    UpstreamKey whole = UpstreamKey.from(options, upstream);
    List<String> key =
        keyFields.stream()
            .map(index -> upstream.fields().get(index).name())
            .collect(Collectors.toCollection(ArrayList::new));
    if (version != null
        && whole.includes(version.field())
        && !keyFields.contains(version.index())) {
      key.add(version.field().name());
    }
    whole.requireWholeIn(address.name(), key);
  }
}
