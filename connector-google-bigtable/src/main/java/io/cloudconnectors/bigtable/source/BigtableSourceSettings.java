package io.cloudconnectors.bigtable.source;

import io.cloudconnectors.bigtable.BigtableOptions;
import io.cloudconnectors.bigtable.client.TableAddress;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.value.FieldType;
import java.io.Serializable;
import lombok.Builder;
import lombok.Value;
import org.apache.seatunnel.api.table.catalog.CatalogTable;

/** The source's options for one table. */
@Value
@Builder
class BigtableSourceSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  TableAddress address;
  CatalogTable declared;
  RowLayout layout;
  KeyRange range;
  TimeWindow window;

  /** Of each split; 0 for none. */
  long rowLimit;

  static BigtableSourceSettings from(JobOptions options) {
    TableAddress address = TableAddress.of(options, options.get(BigtableOptions.TABLE));
    CatalogTable declared = Schemas.declared(BigtableOptions.PLUGIN, options, address.id());
    RowLayout layout =
        RowLayout.from(options, FieldType.of(declared.getSeaTunnelRowType()).fields());
    // Only checked: a field holds one version, so no older one is ever fetched.
    options.atLeast(BigtableSourceFactory.MAX_VERSIONS, -1);
    return builder()
        .address(address)
        .declared(declared)
        .layout(layout)
        .range(KeyRange.from(options, layout.key()))
        .window(TimeWindow.from(options))
        .rowLimit(Math.max(0, options.get(BigtableSourceFactory.SCAN_ROW_LIMIT)))
        .build();
  }
}
