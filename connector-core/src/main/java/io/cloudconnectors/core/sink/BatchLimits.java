package io.cloudconnectors.core.sink;

import lombok.Builder;
import lombok.Value;

/**
 * The most that goes into one request. An entry that exceeds a limit on its own is sent alone: it
 * is the encoder that refuses what the service cannot take.
 */
@Value
@Builder(toBuilder = true)
public class BatchLimits {
  int entries;
  int bytes;
  @Builder.Default int mutations = Integer.MAX_VALUE;

  /** Whether a batch may hold a run of one key's entries, adjacent and in order. */
  boolean runs;
}
