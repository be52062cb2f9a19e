package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.source.Export;
import io.cloudconnectors.core.source.SourceTable;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import lombok.Value;
import lombok.With;

/** What all tasks of one source have in common. It is made where the job is built. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class ReadPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  /** It is the same in all of this source's tasks, and in no other source's. */
  UUID id = UUID.randomUUID();

  String plugin;

  /** They are held by their ids, in the job's order. */
  @With Map<String, SourceTable> tables;

  /** A table that has none goes out as it is. */
  Map<String, Export> exports;

  RetryPolicy retries;
  BadRowPolicy badRows;

  public boolean isBounded() {
    return tables.values().stream().allMatch(SourceTable::isBounded);
  }
}
