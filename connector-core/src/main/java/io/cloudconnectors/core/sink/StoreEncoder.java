package io.cloudconnectors.core.sink;

import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** The encoder of a service that keeps one row for each key. Its entries all have keys. */
public interface StoreEncoder extends Encoder {
  Entry upsert(SeaTunnelRow row);

  Entry delete(SeaTunnelRow row);

  @Override
  default Entry encode(SeaTunnelRow row) {
    RowKind kind = row.getRowKind();
    return kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER ? upsert(row) : delete(row);
  }
}
