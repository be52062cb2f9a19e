package io.cloudconnectors.core.engine;

import java.util.Arrays;

/** Reads from a task's stack what Zeta does not tell a sink. */
public final class ZetaTasks {
  private ZetaTasks() {}

  /**
   * Whether Zeta is winding up a task that has failed or been cancelled. A task that ends in good
   * order is closed by its own state machine, and any other by the worker that ran it.
   */
  public static boolean hasGivenUp(StackTraceElement... task) {
    return calls(task, "MultiTableSinkWriter", "abortPrepare")
        || (calls(task, "SeaTunnelTask", "close") && !calls(task, "SeaTunnelTask", "stateProcess"));
  }

  private static boolean calls(StackTraceElement[] stack, String type, String method) {
    return Arrays.stream(stack)
        .anyMatch(frame ->
            frame.getMethodName().equals(method) && frame.getClassName().endsWith("." + type));
  }
}
