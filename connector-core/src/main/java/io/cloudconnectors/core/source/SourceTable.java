package io.cloudconnectors.core.source;

import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.common.constants.JobMode;

/**
 * The plan for reading one table. Whatever it needs to know of the service is asked once, where the
 * job is built, and travels with it to the workers.
 */
public interface SourceTable extends Serializable {
  /** Messages use this name, such as "DynamoDB table orders". */
  String name();

  CatalogTable produced();

  ValueLimits limits();

  /**
   * The options that would give {@link #produced}, if the job has left that to a sample; otherwise
   * empty. Checkpoints keep the text, so it must stay the same for the same schema.
   */
  default String inferredSchema() {
    return "";
  }

  /** The plan for a job of this mode, where that matters. Called once, where the job is built. */
  default SourceTable in(JobMode mode) {
    return this;
  }

  /** If not, {@link SourceSession#discover} is called for as long as the job runs. */
  default boolean isBounded() {
    return true;
  }

  /** The splits to start with. A pure function: Spark calls it once in every partition. */
  List<Split> splits(int parallelism);

  /**
   * About how much there is to read of a split, in the unit of {@link RowBatch#covered}; 0 if that
   * is unknown.
   */
  default long size(Split split) {
    return 0;
  }

  /**
   * What the job must remember of this plan, such as where a stream starts. A restored job is
   * planned again, but keeps the state of its first plan, and gives that to {@link
   * SourceSession#discover}. Checkpoints keep these bytes, so every later release must read them.
   */
  default byte[] state() {
    return new byte[0];
  }

  /**
   * The same for a checkpoint of format version 1, which has only the names of the table's splits.
   */
  default byte[] stateOfVersion1(Set<String> splitNames) {
    return new byte[0];
  }

  /** Fails if a job that was first planned with that state cannot go on under this plan. */
  default void checkContinues(byte[] firstState) {}

  /**
   * Whether a successor cannot be read until it is {@linkplain #join joined} with others, as where
   * partitions merge.
   */
  default boolean isPiece(Split split) {
    return false;
  }

  /**
   * Makes splits of the pieces whose parents' ends are in a checkpoint. Each names as its parents
   * the pieces whose place it takes. The others go on waiting.
   *
   * @param waited for how long each piece has waited, at least
   */
  default List<Split> join(List<Split> pieces, Function<Split, Duration> waited) {
    return Collections.emptyList();
  }

  /** How long an endless table goes unlisted while none of its splits ends. */
  default Duration longestBetweenListings() {
    return Duration.ofSeconds(1);
  }

  /** How many splits a reader fetches at once. Each open cursor may hold a page in memory. */
  default int concurrency() {
    return 8;
  }

  /** Whether the service is told of checkpoints: see {@link SourceSession#commit}. */
  default boolean commits() {
    return false;
  }

  SourceSession open();
}
