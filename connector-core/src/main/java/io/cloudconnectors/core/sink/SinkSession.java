package io.cloudconnectors.core.sink;

import java.util.List;
import lombok.Value;

/** One writer's use of a {@link SinkTable}. */
@Value
public class SinkSession {
  /** What the kinds of rows mean to the target. */
  public enum ChangelogMode {
    /** The target keeps one row for each key, and mirrors upstream's updates and deletes. */
    APPLY,
    /** The same, but DELETE and UPDATE_BEFORE rows are skipped. */
    UPSERT_ONLY,
    /** The target keeps every row as a record of its own. */
    RECORD
  }

  Encoder encoder;
  ChangelogMode changelog;
  Sender sender;
  SessionState state;

  /** The indexes of the fields that entries' keys are made from; empty if they have none. */
  List<Integer> keyFields;

  /** Lets go of the client, which also ends calls that are still open. */
  Runnable release;
}
