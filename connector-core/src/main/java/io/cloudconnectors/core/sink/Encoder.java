package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.ConnectorException;
import java.util.function.Consumer;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Turns rows into entries. Planned once per schema, and used by one thread at a time. */
public interface Encoder {
  /** A row that cannot be converted is a {@link ConnectorException#badRow}. */
  void encode(SeaTunnelRow row, Consumer<Entry> out);

  /** Gives up, for a checkpoint, whatever was held back to see the next row. */
  default void flush(Consumer<Entry> out) {}

  /** The same when the writer is closed, which it also is if the job fails or is cancelled. */
  default void end(Consumer<Entry> out) {
    flush(out);
  }
}
