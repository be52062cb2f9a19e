package io.cloudconnectors.bigtable.standin;

import java.time.Duration;
import lombok.With;

/**
 * The faults and limits that only Bigtable has.
 *
 * @param samplingDenied the account may not sample row keys
 * @param maxRowBytes the largest row that can be read; a test lowers it to stay small
 * @param idleTimeout a stream whose reader takes nothing for this long is ended
 */
@With
public record Quirks(boolean samplingDenied, int maxRowBytes, Duration idleTimeout) {
  public static final Quirks NONE = new Quirks(false, 256 << 20, Duration.ofMinutes(5));
}
