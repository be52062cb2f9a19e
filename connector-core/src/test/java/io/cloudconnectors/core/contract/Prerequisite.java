package io.cloudconnectors.core.contract;

import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** A program that some tests need and the build cannot install. */
public final class Prerequisite {
  private Prerequisite() {}

  /**
   * Returns what was found. If nothing was, the test is skipped with a line that says what to do,
   * or fails under {@code -DskipNothing}.
   */
  public static <T> T require(Optional<T> found, String remedy) {
    if (found.isEmpty()) {
      if (Boolean.getBoolean("skipNothing")) {
        throw new AssertionError("This test may not be skipped: " + remedy);
      }
      System.err.println("Skipping a test: " + remedy);
      Assumptions.abort(remedy);
    }
    return found.orElseThrow();
  }
}
