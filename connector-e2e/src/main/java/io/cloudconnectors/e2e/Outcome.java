package io.cloudconnectors.e2e;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** How a process ended, and all that it printed. */
public record Outcome(int exitCode, String log, Path logFile, Duration took) {
  public boolean succeeded() {
    return exitCode == 0;
  }

  /** This outcome, or an exception that says why the process failed. */
  public Outcome orThrow() {
    if (!succeeded()) {
      throw new IllegalStateException(toString());
    }
    return this;
  }

  /** The exit code and the innermost causes, which engines bury in long stack traces. */
  @Override
  public String toString() {
    List<String> causes =
        log.lines()
            .filter(line -> line.matches("(Caused by: |Exception in thread ).*"))
            .distinct()
            .toList();
    List<String> last = causes.subList(Math.max(0, causes.size() - 3), causes.size());
    return "Exit code " + exitCode + "; the log is " + logFile + "\n" + String.join("\n", last);
  }
}
