package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.RateLimit;
import org.jspecify.annotations.Nullable;

/** A connector's write call to one table. Many threads send at once. */
public interface Sender {
  BatchLimits limits();

  RetryPolicy retries();

  /** The most of the service's units that the whole job may use in a second on this table. */
  default double unitsPerSecond() {
    return RateLimit.NONE;
  }

  /**
   * Where the entry must go, such as a shard: a batch holds one lane. This is asked again before
   * each attempt, under the pipeline's lock, so it must not wait for anything.
   */
  default @Nullable Object lane(Entry entry) {
    return null;
  }

  /**
   * Makes one attempt, and reports the entries' outcomes on the batch. An exception fails the job;
   * it is for what no retry and no other row would mend, such as a missing permission.
   */
  void send(Batch batch);
}
