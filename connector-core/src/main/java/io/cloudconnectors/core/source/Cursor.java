package io.cloudconnectors.core.source;

import java.io.IOException;

/** Reads and decodes one split from a position on. One thread at a time uses it. */
public interface Cursor extends AutoCloseable {
  /**
   * Waits for the service if no rows are at hand.
   *
   * @throws IOException for whatever may pass, throttling included: after a pause, a new cursor
   *     goes on from the last run that was returned. Any other exception fails the job.
   */
  Run fetch() throws IOException;

  /** Whether this cursor, and not a new one, goes on after its IOException. */
  default boolean outlivesFailures() {
    return false;
  }

  @Override
  default void close() {}
}
