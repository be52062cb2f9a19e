package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.value.FieldType;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/** The source's options for one table. */
@Value
@Builder
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class BigtableSourceSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  TableAddress address;
  CatalogTable declared;

  /** It is null in cell mode. */
  @Nullable RowLayout layout;

  List<KeyRange> ranges;

  /** It is empty for none. */
  String keyPattern;

  /** This many versions of each column are read in cell mode, and 0 means all. */
  int versions;

  TimeWindow window;

  /** This limits the rows of each split, and 0 means no limit. */
  long rowLimit;

  static BigtableSourceSettings from(JobOptions options) {
    TableAddress address =
        TableAddress.from(
            options, options.get(BigtableOptions.TABLE), SourceOptions.retries(options));
    boolean cellMode =
        BigtableOptions.isCellMode(
            options,
            SourceOptions.SCHEMA,
            BigtableOptions.ROWKEY_COLUMN,
            BigtableOptions.ROWKEY_DELIMITER,
            BigtableOptions.ROWKEY_ENCODING);
    CatalogTable declared =
        cellMode
            ? Schemas.named(BigtableOptions.PLUGIN, options, address.id(), CellDecoder.schema())
            : Schemas.declared(BigtableOptions.PLUGIN, options, address.id());
    RowLayout layout =
        cellMode
            ? null
            : RowLayout.from(options, FieldType.of(declared.getSeaTunnelRowType()).fields());
    int versions = options.atLeast(BigtableSourceFactory.MAX_VERSIONS, -1);
    return builder()
        .address(address)
        .declared(declared)
        .layout(layout)
        .ranges(
            KeySelection.ranges(options, layout == null ? Collections.emptyList() : layout.key()))
        .keyPattern(ScanFilter.keyPattern(options))
        .versions(options.has(BigtableSourceFactory.MAX_VERSIONS) ? Math.max(0, versions) : 0)
        .window(TimeWindow.from(options))
        .rowLimit(Math.max(0, options.get(BigtableSourceFactory.SCAN_ROW_LIMIT)))
        .build();
  }
}
