package io.cloudconnectors.core.source;

import io.cloudconnectors.core.failure.ServiceFailure;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * One reader's or enumerator's connection to a {@link SourceTable}. Many threads use it, and core
 * repeats the calls whose {@link ServiceFailure} may pass.
 */
public interface SourceSession extends AutoCloseable {
  Cursor cursor(Split split);

  /**
   * Lists an endless table's splits as they are now, with their parents. Those that are new to the
   * job are read from the position that they are given here. A parent that the job has never seen
   * counts as finished.
   *
   * @param state the {@link SourceTable#state} of the job's first plan
   * @param known the names of the splits that the job has already
   */
  default List<Split> discover(byte[] state, Set<String> known) throws IOException {
    return Collections.emptyList();
  }

  /**
   * Follows each listing, and fails if it is too late for the splits of these names, which have not
   * ended.
   */
  default void checkUnfinished(byte[] state, Set<String> unfinished) {}

  /**
   * Tells the service the positions that a completed checkpoint holds, if {@link
   * SourceTable#commits}. Each call has the splits that have moved since the one before.
   */
  default void commit(List<Split> splits) throws IOException {}

  /** Closing also ends the calls of cursors that are still open. */
  @Override
  void close();
}
