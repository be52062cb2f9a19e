package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.CellEncoding;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.SinkOptions;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.UpstreamKey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.Builder;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** The sink's options for one upstream table. */
@Value
@Builder
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class BigtableSinkSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  enum NullMode {
    SKIP,
    EMPTY
  }

  TableAddress address;
  List<KeyPart> key;

  /** It is null if the job gives none, which is not the same as an empty one. */
  @Nullable String delimiter;

  /** It is null unless each row is one cell. */
  @Nullable CellLayout cells;

  ColumnLayout layout;
  CellEncoding encoding;
  @Nullable VersionColumn version;
  NewFamilies newFamilies;
  NullMode nullMode;
  boolean ignoreDeletes;
  int batchRows;
  SinkSettings pipeline;

  static BigtableSinkSettings from(JobOptions options, Upstream upstream) {
    boolean cellMode =
        BigtableOptions.isCellMode(
            options,
            BigtableSinkFactory.COLUMN_FAMILY,
            BigtableSinkFactory.MAP_COLUMNS,
            BigtableSinkFactory.VERSION_COLUMN,
            BigtableSinkFactory.NULL_MODE,
            SinkOptions.IGNORE_DELETES);
    List<Integer> keyFields =
        cellMode && !options.has(BigtableOptions.ROWKEY_COLUMN)
            ? Collections.singletonList(CellLayout.rowkey(options, upstream))
            : upstream.indexesOf(
                options.get(BigtableOptions.ROWKEY_COLUMN), options, BigtableOptions.ROWKEY_COLUMN);
    if (keyFields.isEmpty()) {
      throw options.invalid("option rowkey_column must name at least one field");
    }
    for (int index : keyFields) {
      if (upstream.isPadded(upstream.fields().get(index))) {
        throw options.invalid(
            "this engine would pad the key field "
                + Excerpt.of(upstream.fields().get(index).name())
                + " to 18 decimal places; give the source a schema with the field's own scale");
      }
    }
    TableAddress address =
        TableAddress.from(
            options, upstream.fillIn(options, BigtableOptions.TABLE), SinkOptions.retries(options));
    VersionColumn version = VersionColumn.from(options, upstream, address.name());
    Set<Integer> notCells = new HashSet<>(keyFields);
    if (version != null) {
      notCells.add(version.index());
    }
    if (!cellMode) {
      checkKey(options, upstream, address, keyFields, version);
    }
    if (version != null
        && options.has(BigtableSinkFactory.MAP_COLUMNS)
        && !options.get(SinkOptions.IGNORE_DELETES)) {
      throw options.invalid(
          "options map_columns and version_column go together only with ignore_deletes = true, because Bigtable cannot clear a family up to a version");
    }
    SinkSettings pipeline = SinkSettings.from(options);
    if (options.has(BigtableOptions.AUTHORIZED_VIEW_ID)
        && pipeline.dataMode() == SinkSettings.DataMode.DROP_DATA) {
      throw options.invalid(
          "data_save_mode = DROP_DATA would empty the whole table, not only authorized_view_id; remove one");
    }
    return builder()
        .cells(cellMode ? CellLayout.from(options, upstream, keyFields) : null)
        .encoding(CellEncoding.from(options, upstream.fields()))
        .address(address)
        .newFamilies(NewFamilies.from(options, upstream, cellMode))
        .key(KeyPart.from(options, upstream.fields(), keyFields))
        .delimiter(options.verbatim(BigtableOptions.ROWKEY_DELIMITER))
        .layout(ColumnLayout.from(options, upstream, notCells))
        .version(version)
        .nullMode(options.get(BigtableSinkFactory.NULL_MODE))
        .ignoreDeletes(options.get(SinkOptions.IGNORE_DELETES))
        .batchRows(options.atLeast(BigtableSinkFactory.BATCH_MUTATION_SIZE, 1))
        .pipeline(pipeline)
        .build();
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
