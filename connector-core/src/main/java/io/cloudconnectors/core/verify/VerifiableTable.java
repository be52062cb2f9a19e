package io.cloudconnectors.core.verify;

import io.cloudconnectors.core.sink.SinkTable;

/** A table that keeps one row for each key, and can look rows up. */
public interface VerifiableTable extends SinkTable {
  Lookup openLookup();

  /** What the {@link Comparison}s are about, for messages: "row", or "cell". */
  default String subject() {
    return "row";
  }

  /**
   * A scan of the table whose rows have one field, the {@link Comparison#identity} of each stored
   * row. It keeps to the job's capacity limit.
   */
  KeyScan storedKeys();
}
