package io.cloudconnectors.core.verify;

import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.ValueLimits;
import io.cloudconnectors.core.value.TableHints;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.PrimitiveByteArrayType;

/** A read of a table's keys alone. Its rows reach no engine. */
public interface KeyScan extends SourceTable {
  @Override
  default CatalogTable produced() {
    return TableHints.table(
        "",
        "keys",
        TableSchema.builder()
            .column(Schemas.column("identity", PrimitiveByteArrayType.INSTANCE))
            .build());
  }

  @Override
  default ValueLimits limits() {
    return new ValueLimits(0, 0);
  }
}
