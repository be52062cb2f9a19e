package io.cloudconnectors.core;

import java.util.Arrays;
import java.util.OptionalInt;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;

/** The engine that runs the job, and every way in which SeaTunnel's versions differ for us. */
public enum Engine {
  ZETA,
  FLINK,
  SPARK;

  public static Engine current() {
    if (has("org.apache.seatunnel.translation.flink.sink.FlinkSink")) {
      return FLINK;
    }
    return has("org.apache.seatunnel.translation.spark.sink.SparkSinkInjector") ? SPARK : ZETA;
  }

  /**
   * False on 2.3.4 alone, whose Zeta rejects a sink that is marked as serving several tables. It
   * therefore also tells that version from the later ones.
   */
  public static boolean joinsSinksOfSeveralTables() {
    return has("org.apache.seatunnel.api.sink.multitablesink.MultiTableSink");
  }

  /** On Spark, 2.3.4 hands every row to the sink as an INSERT. */
  public static boolean carriesRowKinds() {
    return current() != SPARK || joinsSinksOfSeveralTables();
  }

  /** Whether a writer's index shows that the sink has more tasks. Spark numbers all attempts. */
  public static boolean exceeds(SinkWriter.Context context, int tasks) {
    return context.getIndexOfSubtask() >= tasks && current() != SPARK;
  }

  /**
   * Whether Zeta is winding up a task that has failed or been cancelled. It swallows the interrupt
   * and tells the sink nothing, so only the task's stack shows it.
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

  /** The method's return type changed after 2.3.4, so no compiled call links on all versions. */
  public static SeaTunnelDataType<?> elementType(ArrayType<?, ?> array) {
    try {
      return (SeaTunnelDataType<?>) ArrayType.class.getMethod("getElementType").invoke(array);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This SeaTunnel has no ArrayType.getElementType", e);
    }
  }

  /** How many writers the sink has in all, replicas included. 2.3.4 does not say. */
  public static OptionalInt writers(SinkWriter.Context context) {
    try {
      return OptionalInt.of(
          (Integer)
              SinkWriter.Context.class.getMethod("getNumberOfParallelSubtasks").invoke(context));
    } catch (ReflectiveOperationException e) {
      return OptionalInt.empty();
    }
  }

  private static boolean has(String className) {
    return Engine.class.getClassLoader().getResource(className.replace('.', '/') + ".class")
        != null;
  }
}
