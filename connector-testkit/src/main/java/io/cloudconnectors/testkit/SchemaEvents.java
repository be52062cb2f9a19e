package io.cloudconnectors.testkit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Announces schema changes, whose classes and constructors differ between SeaTunnel's versions. */
final class SchemaEvents {
  private SchemaEvents() {}

  /**
   * Announces one event.
   *
   * @param kind such as "Drop", for an AlterTableDropColumnEvent
   * @param details its constructor's arguments after the table
   */
  static void announce(
      Collector<SeaTunnelRow> output,
      TableIdentifier table,
      String kind,
      @Nullable Object... details) {
    Method collect =
        Arrays.stream(Collector.class.getMethods())
            .filter(method ->
                method.getName().equals("collect") && method.getParameterTypes()[0] != Object.class)
            .findAny()
            .orElseThrow(IllegalStateException::new);
    try {
      String events = collect.getParameterTypes()[0].getPackage().getName();
      Constructor<?> event =
          Class.forName(events + ".AlterTable" + kind + "ColumnEvent").getConstructors()[0];
      List<@Nullable Object> arguments = new ArrayList<>(Arrays.asList(details));
      arguments.add(
          0, event.getParameterTypes()[0] == TableIdentifier.class ? table : table.toTablePath());
      collect.invoke(output, event.newInstance(arguments.toArray()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot announce a schema change", e);
    }
  }
}
