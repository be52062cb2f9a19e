package io.cloudconnectors.core.engine;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * A schema change as an engine announces it. SeaTunnel 2.3.9 moved its classes, so it is read by
 * its methods' names.
 */
@RequiredArgsConstructor
public final class SchemaEvent {
  private final Object event;

  /** Tells the sinks that the table's rows have one more column from now on, at their end. */
  public static void announceAppended(
      Collector<SeaTunnelRow> output, TableIdentifier table, Column column) {
    Method collect =
        Arrays.stream(Collector.class.getMethods())
            .filter(method ->
                method.getName().equals("collect") && method.getParameterTypes()[0] != Object.class)
            .findAny()
            .orElseThrow(IllegalStateException::new);
    try {
      Class<?> event =
          Class.forName(
              collect.getParameterTypes()[0].getPackage().getName() + ".AlterTableAddColumnEvent");
      collect.invoke(
          output,
          event.getMethod("add", TableIdentifier.class, Column.class).invoke(null, table, column));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This engine cannot carry a schema change", e);
    }
  }

  /** The simple name of its class, such as "AlterTableAddColumnEvent". */
  public String kind() {
    return event.getClass().getSimpleName();
  }

  /** The steps of an event that has several. */
  public List<SchemaEvent> steps() {
    return Internals.each(Internals.call(event, "getEvents")).stream()
        .map(SchemaEvent::new)
        .collect(Collectors.toList());
  }

  public String droppedName() {
    return (String) Objects.requireNonNull(Internals.call(event, "getColumn"));
  }

  /** The column as it is after the change. */
  public Column column() {
    return (Column) Objects.requireNonNull(Internals.call(event, "getColumn"));
  }

  /** The column's name before the change. */
  public String oldName() {
    return Objects.toString(Internals.call(event, "getOldColumn"), column().getName());
  }

  public boolean isFirst() {
    return Boolean.TRUE.equals(Internals.call(event, "isFirst"));
  }

  public @Nullable String after() {
    return (String) Internals.call(event, "getAfterColumn");
  }
}
