package io.cloudconnectors.bench;

import java.io.Closeable;

/**
 * A service's wire protocol on loopback, at the least possible cost. It runs in the harness's
 * process, apart from the contenders, and serves one trial after another.
 */
public interface Server extends Closeable {
  int port();

  /** Judges what was written since the last audit, and forgets it; see {@link Store}. */
  Verdict audit();

  /**
   * Readies it for the next trial, and gives a line on what else it measured in this one, if
   * anything.
   */
  default String endTrial() {
    return "";
  }
}
