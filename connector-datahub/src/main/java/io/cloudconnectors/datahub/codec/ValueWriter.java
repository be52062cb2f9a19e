package io.cloudconnectors.datahub.codec;

/** Writes one value of a record, exactly or not at all. */
@FunctionalInterface
public interface ValueWriter {
  void write(Object value, RecordOutput out);
}
