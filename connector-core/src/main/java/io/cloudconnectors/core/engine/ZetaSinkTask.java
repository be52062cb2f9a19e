package io.cloudconnectors.core.engine;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.jspecify.annotations.Nullable;

/**
 * The parts of Zeta around one writer that hold the schema which the job was planned with, and that
 * no schema change reaches.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class ZetaSinkTask {
  private static final long SOURCE_START_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** It is null on another engine. */
  private final @Nullable Object execution;

  public static ZetaSinkTask of(SinkWriter.Context writer) {
    return new ZetaSinkTask(
        Internals.field(Internals.call(writer, "getEventListener"), "taskExecutionContext"));
  }

  /**
   * Has the task deal the table's rows out to replicas by the field at this index, and returns
   * whether it could.
   */
  @SuppressWarnings("unchecked")
  public boolean dealBy(String table, int field) {
    boolean found = false;
    for (Object step : Internals.each(Internals.field(execution, "task", "allCycles"))) {
      Map<String, Optional<Integer>> keys =
          (Map<String, Optional<Integer>>) Internals.field(step, "writer", "sinkPrimaryKeys");
      found |= keys != null && keys.replace(table, Optional.of(field)) != null;
    }
    return found;
  }

  /**
   * Zeta measures each row that a source emits by the planned type, also after a restore from
   * behind a schema change, and fails on it. This gives it the type that the rows really have,
   * which is asked for at the first of them.
   *
   * @param planned the names of the fields that the sink was planned with; a source with others has
   *     a transform behind it
   */
  @SuppressWarnings("unchecked")
  public void correctSourceType(
      String table, List<String> planned, UnaryOperator<SeaTunnelRowType> correction)
      throws InterruptedException {
    for (Object task :
        Internals.each(Internals.field(execution, "task", "taskBelongGroup", "tasks"))) {
      Object collector =
          task.getClass().getSimpleName().equals("SourceSeaTunnelTask")
              ? awaitCollector(task)
              : null;
      Object lock = Internals.field(collector, "checkpointLock");
      if (lock == null) {
        continue;
      }
      synchronized (lock) {
        Map<String, Object> byTable =
            (Map<String, Object>) Internals.field(collector, "rowTypeMap");
        boolean several = byTable != null && !byTable.isEmpty();
        Object type =
            byTable != null && several ? byTable.get(table) : Internals.field(collector, "rowType");
        // Another sink of the same source may have corrected it already.
        if (type != null
            && type.getClass() == SeaTunnelRowType.class
            && Arrays.asList(((SeaTunnelRowType) type).getFieldNames()).equals(planned)) {
          SeaTunnelRowType corrected =
              new LazyRowType(() -> correction.apply((SeaTunnelRowType) type));
          if (byTable != null && several) {
            byTable.put(table, corrected);
          } else {
            Internals.set(collector, "rowType", corrected);
          }
        }
      }
    }
  }

  /** The tasks of a group start side by side. */
  private static @Nullable Object awaitCollector(Object sourceTask) throws InterruptedException {
    long start = System.nanoTime();
    while (Internals.field(sourceTask, "collector") == null
        && System.nanoTime() - start < SOURCE_START_NANOS) {
      Thread.sleep(10);
    }
    return Internals.field(sourceTask, "collector");
  }

  /** Only the source's thread uses it. */
  @SuppressWarnings("serial") // It never leaves its task.
  private static final class LazyRowType extends SeaTunnelRowType {
    private final Supplier<SeaTunnelRowType> finder;
    private @Nullable SeaTunnelRowType found;

    LazyRowType(Supplier<SeaTunnelRowType> finder) {
      super(new String[0], new SeaTunnelDataType<?>[0]);
      this.finder = finder;
    }

    private SeaTunnelRowType type() {
      if (found == null) {
        found = finder.get();
      }
      return found;
    }

    @Override
    public String[] getFieldNames() {
      return type().getFieldNames();
    }

    @Override
    public SeaTunnelDataType<?>[] getFieldTypes() {
      return type().getFieldTypes();
    }

    @Override
    public int getTotalFields() {
      return type().getTotalFields();
    }

    @Override
    public String getFieldName(int index) {
      return type().getFieldName(index);
    }

    @Override
    public SeaTunnelDataType<?> getFieldType(int index) {
      return type().getFieldType(index);
    }

    @Override
    public int indexOf(String name) {
      return type().indexOf(name);
    }
  }
}
