package io.cloudconnectors.bigtable.sink;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.bigtable.codec.KeyPart;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Changelog;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.Upstream;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lombok.Builder;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** The sink's options for one upstream table. */
@Value
@Builder
class BigtableSinkSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  enum NullMode {
    SKIP,
    EMPTY
  }

  TableAddress address;
  List<KeyPart> key;

  /** Null if the job gives none, which is not the same as an empty one. */
  @Nullable String delimiter;

  ColumnLayout layout;
  @Nullable VersionColumn version;
  NullMode nullMode;
  boolean ignoreDeletes;
  int batchRows;
  SinkSettings pipeline;

  static BigtableSinkSettings from(JobOptions options, Upstream upstream) {
    List<Integer> keyFields =
        upstream.indexesOf(
            options.get(BigtableOptions.ROWKEY_COLUMN), options, BigtableOptions.ROWKEY_COLUMN);
    if (keyFields.isEmpty()) {
      throw options.invalid("option rowkey_column must name at least one field");
    }
    VersionColumn version = VersionColumn.from(options, upstream);
    Set<Integer> notCells = new HashSet<>(keyFields);
    if (version != null) {
      notCells.add(version.index());
    }
    return builder()
        .address(TableAddress.of(options, upstream.fillIn(options, BigtableOptions.TABLE)))
        .key(KeyPart.of(options, upstream.fields(), keyFields))
        .delimiter(options.verbatim(BigtableOptions.ROWKEY_DELIMITER))
        .layout(ColumnLayout.from(options, upstream, notCells))
        .version(version)
        .nullMode(options.get(BigtableSinkFactory.NULL_MODE))
        .ignoreDeletes(options.get(Changelog.IGNORE_DELETES))
        .batchRows(options.atLeast(BigtableSinkFactory.BATCH_MUTATION_SIZE, 1))
        .pipeline(SinkSettings.from(options))
        .build();
  }
}
