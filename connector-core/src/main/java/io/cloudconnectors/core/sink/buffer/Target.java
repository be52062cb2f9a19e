package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.failure.RetryDeadline;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.Sender;
import lombok.Value;

/** A table as the write pipeline needs to know it. */
@Value
public class Target {
  /**
   * Messages use this, such as "write to DynamoDB table orders". Targets of equal actions in one
   * pipeline are one.
   */
  String action;

  Tally tally;

  Sender sender;
  RetryPolicy retries;
  WriteLimits limits;
  TableActivity activity;

  /** The start of a message about one entry. */
  String cannotWrite(PendingEntry pending) {
    Object key = pending.entry().key();
    return "Cannot " + action + ": " + (key == null ? "" : "key " + key + ", ");
  }

  RetryDeadline deadlineOf(PendingEntry entry, long firstSentAt) {
    return RetryDeadline.ofRow(() -> cannotWrite(entry), retries, activity, firstSentAt);
  }
}
