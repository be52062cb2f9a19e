package io.cloudconnectors.core.sink;

import java.io.Serializable;

/**
 * Where one upstream table's rows go. It is made where the job is built and travels to the workers,
 * so it holds settings and no client.
 */
public interface SinkTable extends Serializable {
  /** For messages, such as "DynamoDB table orders". Equal names in one sink are one table. */
  String name();

  TableAdmin administer();

  /** Connects, and fails if the table is missing or the rows cannot fit it. Writes nothing. */
  SinkSession open();
}
