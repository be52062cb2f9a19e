package io.cloudconnectors.bigtable.standin;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.List;
import lombok.With;

/**
 * The faults and limits that only Bigtable has.
 *
 * @param samplingDenied the account may not sample row keys
 * @param maxRowBytes the largest row that can be read; a test lowers it to stay small
 * @param idleTimeout a stream whose reader takes nothing for this long is ended
 * @param chunksPerResponse with 1, a checkpoint can follow any row
 * @param tablets the keys that sampling gives; null for the emulator's, which differ at each call
 * @param silence a read sends nothing for this long, as under a filter that few rows pass
 * @param schemaChange how long a change of a table's families takes, during which others are
 *     refused
 * @param retryDelay unless it is zero, the cluster is drained: see {@link Rerouting}
 */
@With
public record Quirks(
    boolean samplingDenied,
    int maxRowBytes,
    Duration idleTimeout,
    int chunksPerResponse,
    List<ByteString> tablets,
    Duration silence,
    Duration schemaChange,
    Duration retryDelay) {
  public static final Quirks NONE =
      new Quirks(
          false,
          256 << 20,
          Duration.ofMinutes(5),
          101,
          null,
          Duration.ZERO,
          Duration.ZERO,
          Duration.ZERO);
}
