package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.SchemaEvent;
import io.cloudconnectors.core.report.Tally;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * The writer as the engine sees it. SeaTunnel 2.3.9 moved the class of a schema change to another
 * package, so no compiled override of {@code applySchemaChange} is called on every version. A proxy
 * implements whichever signature the running engine has.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class SchemaChangeProxy implements InvocationHandler {
  private final PipelineWriter writer;

  @SuppressWarnings("unchecked") // The proxy has the writer's own interfaces.
  static SinkWriter<SeaTunnelRow, Tally, WriterState> around(PipelineWriter writer) {
    return (SinkWriter<SeaTunnelRow, Tally, WriterState>)
        Proxy.newProxyInstance(
            PipelineWriter.class.getClassLoader(),
            PipelineWriter.class.getInterfaces(),
            new SchemaChangeProxy(writer));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A writer equals only itself.
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "write":
        // This is called for every row, so it goes without reflection.
        writer.write((SeaTunnelRow) arguments[0]);
        return null;
      case "applySchemaChange":
        writer.follow(new SchemaEvent(arguments[0]));
        return null;
      case "equals":
        return proxy == arguments[0];
      default:
        try {
          return method.invoke(writer, arguments);
        } catch (InvocationTargetException e) {
          throw e.getTargetException();
        }
    }
  }
}
