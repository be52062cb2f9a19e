package io.cloudconnectors.testkit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** A schema change. Its class and its constructor differ between SeaTunnel's versions. */
@RequiredArgsConstructor
final class DroppedColumn {
  private final TableIdentifier table;
  private final String column;

  void announce(Collector<SeaTunnelRow> output) {
    Method collect =
        Arrays.stream(Collector.class.getMethods())
            .filter(method ->
                method.getName().equals("collect") && method.getParameterTypes()[0] != Object.class)
            .findAny()
            .orElseThrow(IllegalStateException::new);
    try {
      String events = collect.getParameterTypes()[0].getPackage().getName();
      Constructor<?> event =
          Class.forName(events + ".AlterTableDropColumnEvent").getConstructors()[0];
      Object name =
          event.getParameterTypes()[0] == TableIdentifier.class ? table : table.toTablePath();
      collect.invoke(output, event.newInstance(name, column));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot announce a schema change", e);
    }
  }
}
