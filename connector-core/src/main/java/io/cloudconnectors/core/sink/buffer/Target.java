package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.failure.RetryDeadline;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.sink.Sender;
import lombok.Value;

/** A table as the write pipeline needs to know it. */
@Value
public class Target {
  /** Messages use this name. Targets of equal names in one pipeline are one table. */
  String name;

  Sender sender;
  RetryPolicy retries;
  WriteLimits limits;
  TableActivity activity;

  /** The start of a message about one entry. */
  String cannotWrite(PendingEntry pending) {
    Object key = pending.entry().key();
    return "Cannot write to " + name + ": " + (key == null ? "" : "key " + key + ", ");
  }

  RetryDeadline deadlineOf(PendingEntry entry, long firstSentAt) {
    return RetryDeadline.ofRow(() -> cannotWrite(entry), retries, activity, firstSentAt);
  }
}
