package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.option.JobOptions;
import java.io.Serializable;
import java.util.List;

/**
 * Where one upstream table's rows go. It is made where the job is built and travels to the workers,
 * so it holds settings and no client.
 */
public interface SinkTable extends Serializable {
  /**
   * Messages use this name, such as "DynamoDB table orders". Equal names in one sink are one table.
   */
  String name();

  /** Bounds the attempts at each row. The connector holds its control calls to the same policy. */
  RetryPolicy retries();

  TableAdmin administer();

  /**
   * The plan for the same table and options after a schema change. It is made on a worker, so it
   * keeps the connection of this one.
   */
  SinkTable replanned(JobOptions options, Upstream upstream);

  /** Connects, and fails if the table is missing or the rows cannot fit it. Writes nothing. */
  SinkSession open();

  /**
   * Like {@link #open}, for a job that is to change nothing.
   *
   * @param asNew whether the save modes would create the table, or drop it and create it anew
   */
  Rehearsal rehearse(boolean asNew);

  /** The {@link SinkSession#keyFields} that the table would have if it were created anew. */
  List<Integer> keyFieldsIfRecreated();

  /** Whether its senders will have a {@link Sender#unitsPerSecond}. */
  default boolean limitsCapacity() {
    return false;
  }
}
