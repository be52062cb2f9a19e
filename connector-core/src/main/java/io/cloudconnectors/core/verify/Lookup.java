package io.cloudconnectors.core.verify;

import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares entries with what one table holds. Many threads use it at once. */
public interface Lookup extends AutoCloseable {
  BatchLimits limits();

  /** The most of the service's read units that the whole job may use in a second on this table. */
  default double unitsPerSecond() {
    return JobOptions.UNLIMITED;
  }

  /**
   * Makes one attempt, and records what it cost on the batch.
   *
   * @param entries those of the batch, as the connector's encoder made them
   * @return a comparison for each entry; null for one that the service left out because it is
   *     throttling
   * @throws IOException as {@link Sender#send} does
   */
  @Nullable Comparison[] compare(List<Entry> entries, Batch batch) throws IOException;

  @Override
  void close();
}
