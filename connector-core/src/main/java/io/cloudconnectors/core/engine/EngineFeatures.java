package io.cloudconnectors.core.engine;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.jspecify.annotations.Nullable;

/**
 * What one installation of SeaTunnel can do. Each answer looks for the class or method that brought
 * that capability, because they came in different releases.
 */
@RequiredArgsConstructor
public final class EngineFeatures {
  public static final EngineFeatures CURRENT =
      new EngineFeatures(EngineFeatures.class.getClassLoader());

  private static final String SEATUNNEL = "org.apache.seatunnel.";

  private final ClassLoader loader;

  public Engine engine() {
    if (hasClass("translation.flink.sink.FlinkSink")) {
      return Engine.FLINK;
    }
    return hasClass("translation.spark.sink.SparkSinkInjector") ? Engine.SPARK : Engine.ZETA;
  }

  /** Whether one task can hold the sinks of several tables, and replicas of each. */
  public boolean joinsSinksOfSeveralTables() {
    return hasClass("api.sink.multitablesink.MultiTableSink");
  }

  /**
   * Whether a DELETE reaches the sink as one. Older layers for Spark make an INSERT of every row.
   */
  public boolean keepsRowKinds() {
    return engine() != Engine.SPARK || sparkLabelsRows();
  }

  /** Whether the rows of a source with several tables each reach their own table's sink. */
  public boolean keepsTablesApart() {
    if (engine() == Engine.FLINK) {
      return hasMethod(
          "core.starter.flink.execution.SinkExecuteProcessor", "tryGenerateMultiTableSink");
    }
    return engine() == Engine.ZETA || sparkLabelsRows();
  }

  /** Whether {@link TaskContexts#writers} will have an answer. */
  public boolean countsWriters() {
    return engine() == Engine.FLINK
        || hasMethod("api.sink.SinkWriter$Context", "getNumberOfParallelSubtasks");
  }

  /** This class adds a column for each row's kind, and one for its table. */
  private boolean sparkLabelsRows() {
    return hasClass("translation.spark.execution.MultiTableManager");
  }

  private boolean hasClass(String name) {
    return loader.getResource((SEATUNNEL + name).replace('.', '/') + ".class") != null;
  }

  private boolean hasMethod(String className, String method) {
    try {
      for (Class<?> type = Class.forName(SEATUNNEL + className, false, loader);
          type != null;
          type = type.getSuperclass()) {
        if (Arrays.stream(type.getDeclaredMethods())
            .map(Method::getName)
            .anyMatch(method::equals)) {
          return true;
        }
      }
      return false;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /**
   * Only a few array types are public. Returns null if this version cannot have one of these
   * elements.
   */
  public static @Nullable SeaTunnelDataType<?> arrayOf(
      Class<?> arrayClass, SeaTunnelDataType<?> element) {
    try {
      Constructor<?> constructor = ArrayType.class.getDeclaredConstructors()[0];
      constructor.setAccessible(true);
      return (SeaTunnelDataType<?>) constructor.newInstance(arrayClass, element);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      return null;
    }
  }

  /** The method's return type changed after 2.3.4, so no compiled call links on all versions. */
  public static SeaTunnelDataType<?> elementType(ArrayType<?, ?> array) {
    try {
      return (SeaTunnelDataType<?>) ArrayType.class.getMethod("getElementType").invoke(array);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This SeaTunnel has no ArrayType.getElementType", e);
    }
  }
}
