package io.cloudconnectors.core.source;

import io.cloudconnectors.core.failure.ServiceFailure;
import java.io.IOException;

/** Reads and decodes one split from a position on. One thread at a time uses it. */
public interface Cursor extends AutoCloseable {
  /**
   * Adds the next rows to an empty batch, ends it and returns it. It may wait for a call to the
   * service; for anything longer it ends its batch with {@link RowBatch#pauseFor} or {@link
   * RowBatch#awaiting}, and so holds no thread.
   *
   * @throws IOException which is a {@link ServiceFailure} if the service says why. If it may pass,
   *     a new cursor goes on, after a pause, from the last batch that was returned.
   */
  RowBatch fetch(RowBatch batch) throws IOException;

  /** Whether this cursor, and not a new one, goes on after its IOException. */
  default boolean outlivesFailures() {
    return false;
  }

  @Override
  default void close() {}
}
