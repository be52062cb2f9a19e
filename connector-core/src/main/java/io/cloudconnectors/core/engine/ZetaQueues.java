package io.cloudconnectors.core.engine;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.source.SourceReader;

/**
 * The queues between one of Zeta's readers and its sinks, which always share a JVM. They are
 * bounded in rows alone, and a checkpoint waits behind all that they hold.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class ZetaQueues {
  /** The task's own queue takes 2,048 rows, and that of a sink of several tables 1,024 more. */
  public static final int CAPACITY = 3072;

  private final List<Collection<?>> queues;

  /** What takes rows from the queues of the sinks of several tables, each on its own thread. */
  private final List<Object> consumers;

  /**
   * Whether the rows go straight to sinks that are all ours. A transform may not know a schema
   * change, and another sink may fail on it.
   */
  @Getter private final boolean endInOurSinks;

  /** Finds the queues once rows may flow. There are none on another engine. */
  public static ZetaQueues after(SourceReader.Context reader) {
    Object group =
        Internals.field(reader, "sourceActionLifeCycle", "runningTask", "taskBelongGroup");
    List<Collection<?>> queues = new ArrayList<>();
    List<Object> consumers = new ArrayList<>();
    List<Object> writers = new ArrayList<>();
    boolean foreign = false;
    for (Object queue : Internals.each(Internals.field(group, "blockingQueueCache"))) {
      // Later versions pair each queue with a counter.
      queues.add(
          Internals.each(queue instanceof Map.Entry ? ((Map.Entry<?, ?>) queue).getKey() : queue));
    }
    for (Object task : Internals.each(Internals.field(group, "tasks"))) {
      for (Object step : Internals.each(Internals.field(task, "allCycles"))) {
        Collection<?> own = Internals.each(Internals.field(step, "writer", "sinkWriters"));
        writers.addAll(own);
        foreign |=
            !step.getClass().getSimpleName().matches("(Source|IntermediateQueue)FlowLifeCycle")
                && own.isEmpty();
        consumers.addAll(Internals.each(Internals.field(step, "writer", "runnable")));
        Internals.each(Internals.field(step, "writer", "blockingQueues"))
            .forEach(queue -> queues.add(Internals.each(queue)));
      }
    }
    return new ZetaQueues(
        queues,
        consumers,
        !foreign && !writers.isEmpty() && writers.stream().allMatch(ZetaQueues::isOurs));
  }

  /** Each connector has core under a package of its own. */
  private static boolean isOurs(Object writer) {
    return Proxy.isProxyClass(writer.getClass())
        && Proxy.getInvocationHandler(writer)
            .getClass()
            .getName()
            .startsWith("io.cloudconnectors.");
  }

  public boolean exist() {
    return !queues.isEmpty();
  }

  /** How many rows wait in them now. */
  public int rows() {
    int rows = 0;
    for (Collection<?> queue : queues) {
      rows += queue.size();
    }
    return rows;
  }

  /** Such a sink leaves its queue as it is, and Zeta notices the failure only at the next row. */
  public boolean hasFailedSink() {
    return consumers.stream().anyMatch(consumer -> Internals.field(consumer, "throwable") != null);
  }
}
