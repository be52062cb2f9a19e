package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.option.TimeFormats;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceOptions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import lombok.Builder;
import lombok.Value;
import lombok.With;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/** The source's options for one table. */
@Value
@Builder
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class BigtableSourceSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  TableAddress address;

  /** Where the schema is sampled, this has only the name until it has been. */
  @With CatalogTable declared;

  /** Whether the job gives no schema, and is not in cell mode either. */
  boolean sampled;

  /** It is null in cell mode, and where the schema is sampled. */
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
    boolean sampled = !cellMode && !options.has(SourceOptions.SCHEMA);
    for (Option<?> option :
        Arrays.asList(
            BigtableOptions.ROWKEY_COLUMN,
            BigtableOptions.ROWKEY_DELIMITER,
            BigtableOptions.ROWKEY_ENCODING,
            BigtableOptions.CELL_ENCODING,
            BigtableOptions.TEXT_COLUMNS,
            TimeFormats.TIME_FORMATS)) {
      if (sampled && options.has(option)) {
        throw options.invalid("option " + option.key() + " needs a schema");
      }
    }
    CatalogTable declared =
        cellMode || sampled
            ? Schemas.named(BigtableOptions.PLUGIN, options, address.id(), CellDecoder.schema())
            : TimeFormats.noteOn(
                Schemas.declared(BigtableOptions.PLUGIN, options, address.id()), options);
    RowLayout layout =
        cellMode || sampled
            ? null
            : RowLayout.from(options, TimeFormats.fieldsOf(options, declared));
    int versions = options.atLeast(BigtableSourceFactory.MAX_VERSIONS, -1);
    return builder()
        .address(address)
        .declared(declared)
        .layout(layout)
        .ranges(
            KeySelection.ranges(options, layout == null ? Collections.emptyList() : layout.key()))
        .keyPattern(ScanFilter.keyPattern(options))
        .sampled(sampled)
        .versions(
            sampled
                ? 1
                : options.has(BigtableSourceFactory.MAX_VERSIONS) ? Math.max(0, versions) : 0)
        .window(TimeWindow.from(options))
        .rowLimit(Math.max(0, options.get(BigtableSourceFactory.SCAN_ROW_LIMIT)))
        .build();
  }
}
