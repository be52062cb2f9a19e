package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.option.JobOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A connector's write call to one table. Many threads send at once. */
public interface Sender {
  BatchLimits limits();

  /** The most of the service's units that the whole job may use in a second on this table. */
  default double unitsPerSecond() {
    return JobOptions.UNLIMITED;
  }

  /**
   * Where the entry must go, such as a shard. This is asked again before each attempt, under the
   * pipeline's lock, so it must not wait for anything.
   */
  default @Nullable Object destination(Entry entry) {
    return null;
  }

  /**
   * Makes one attempt, and records on the batch what became of each entry. An entry of which
   * nothing is recorded is sent again.
   *
   * @throws IOException if the call as a whole fails; it is a {@link ServiceFailure} if the service
   *     says why, and it applies to every entry of which nothing is recorded
   */
  void send(Batch batch) throws IOException;
}
