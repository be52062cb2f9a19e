package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.ConnectorException;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Turns rows into entries. It is planned once for a schema, and used by one thread at a time. */
public interface Encoder {
  /** A row that cannot be converted is a {@link ConnectorException#badRow}. */
  Entry encode(SeaTunnelRow row);
}
