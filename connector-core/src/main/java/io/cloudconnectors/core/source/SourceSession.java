package io.cloudconnectors.core.source;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** One reader's or enumerator's connection to a {@link SourceTable}. Many threads use it. */
public interface SourceSession extends AutoCloseable {
  Cursor cursor(Split split);

  /**
   * Lists an endless table's splits as they are now, with their parents. Those that are new to the
   * job are read from the position that they are given here. A parent that the job has never seen
   * counts as finished.
   *
   * @param known the names of the splits that the job has already
   * @throws IOException for whatever may pass
   */
  default List<Split> discover(Set<String> known) throws IOException {
    return Collections.emptyList();
  }

  /** Also ends the calls of cursors that are still open. */
  @Override
  void close();
}
