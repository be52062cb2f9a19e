package io.cloudconnectors.core.engine;

import java.util.Arrays;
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
      count = Internals.call(flinkRuntime(context.getMetricsContext()), PARALLELISM);
    }
    return count == null ? OptionalInt.empty() : OptionalInt.of((Integer) count);
  }

  /** Whether a writer's index shows that the sink has more tasks. Spark numbers all attempts. */
  public static boolean exceeds(SinkWriter.Context context, int tasks) {
    return context.getIndexOfSubtask() >= tasks && Engine.current() != Engine.SPARK;
  }

  /** Whether the job is known to take no checkpoints. On Zeta a streaming job always takes them. */
  public static boolean lacksCheckpoints(SourceReader.Context context) {
    return Boolean.FALSE.equals(
        Internals.call(flinkRuntime(context.getMetricsContext()), "isCheckpointingEnabled"));
  }

  /** Whether the engine is Flink, and takes checkpoints of this job. */
  public static boolean flinkTakesCheckpoints(SinkWriter.Context context) {
    return Boolean.TRUE.equals(
        Internals.call(flinkRuntime(context.getMetricsContext()), "isCheckpointingEnabled"));
  }

  /**
   * Whether Flink deals rows out to this writer and others in turn, whatever their keys. It does so
   * wherever the parallelism changes between two steps of a job.
   */
  public static boolean dealsRowsInTurn(SinkWriter.Context context) {
    Object runtime = flinkRuntime(context.getMetricsContext());
    Object task =
        Internals.call(Internals.field(runtime, "taskEnvironment"), "getTaskConfiguration");
    if (runtime == null || task == null || writers(context).orElse(1) == 1) {
      return false;
    }
    try {
      ClassLoader flink = runtime.getClass().getClassLoader();
      Class<?> config =
          Class.forName("org.apache.flink.streaming.api.graph.StreamConfig", true, flink);
      Object inputs =
          config
              .getMethod("getInPhysicalEdges", ClassLoader.class)
              .invoke(
                  config.getConstructor(task.getClass()).newInstance(task),
                  Internals.call(runtime, "getUserCodeClassLoader"));
      return Internals.each(inputs).stream()
          .map(edge -> String.valueOf(Internals.call(edge, "getPartitioner")))
          .anyMatch(Arrays.asList("REBALANCE", "RESCALE", "SHUFFLE")::contains);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Flink does not tell how rows reach a sink", e);
    }
  }

  /**
   * SeaTunnel passes Flink's own context on only inside its metrics. It is null on another engine.
   */
  private static @Nullable Object flinkRuntime(MetricsContext metrics) {
    return Internals.fieldWhere(
        metrics, field -> field.getType().getSimpleName().endsWith("RuntimeContext"));
  }
}
