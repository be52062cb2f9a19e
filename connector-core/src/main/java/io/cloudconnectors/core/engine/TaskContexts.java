package io.cloudconnectors.core.engine;

import java.lang.reflect.Field;
import java.util.OptionalInt;
import org.apache.seatunnel.api.common.metrics.MetricsContext;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.source.SourceReader;
import org.jspecify.annotations.Nullable;

/** What a running task can find out about its job, where the engine tells. */
public final class TaskContexts {
  private static final String PARALLELISM = "getNumberOfParallelSubtasks";

  private TaskContexts() {}

  /** How many writers the sink has in all, replicas included. */
  public static OptionalInt writers(SinkWriter.Context context) {
    Object count;
    try {
      count = SinkWriter.Context.class.getMethod(PARALLELISM).invoke(context);
    } catch (ReflectiveOperationException e) {
      count = askFlink(context.getMetricsContext(), PARALLELISM);
    }
    return count == null ? OptionalInt.empty() : OptionalInt.of((Integer) count);
  }

  /** Whether a writer's index shows that the sink has more tasks. Spark numbers all attempts. */
  public static boolean exceeds(SinkWriter.Context context, int tasks) {
    return context.getIndexOfSubtask() >= tasks && Engine.current() != Engine.SPARK;
  }

  /** Whether the job is known to take no checkpoints. On Zeta a streaming job always takes them. */
  public static boolean lacksCheckpoints(SourceReader.Context context) {
    return Boolean.FALSE.equals(askFlink(context.getMetricsContext(), "isCheckpointingEnabled"));
  }

  /**
   * Calls a getter of Flink's own runtime context, which SeaTunnel passes on only inside its
   * metrics. Returns null on another engine.
   */
  private static @Nullable Object askFlink(MetricsContext metrics, String getter) {
    try {
      for (Field field : metrics.getClass().getDeclaredFields()) {
        if (field.getType().getSimpleName().endsWith("RuntimeContext")) {
          field.setAccessible(true);
          Object runtime = field.get(metrics);
          return runtime == null ? null : runtime.getClass().getMethod(getter).invoke(runtime);
        }
      }
      return null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
