package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.SchemaEvent;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.sink.ColumnChange;
import io.cloudconnectors.core.value.FieldType;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;

/** Reads the engine's events. */
final class ColumnChanges {
  private ColumnChanges() {}

  /** There are none in an event that leaves the columns as they are. */
  static List<ColumnChange> of(SchemaEvent event) {
    switch (event.kind()) {
      case "AlterTableColumnsEvent":
        return event.steps().stream()
            .flatMap(step -> of(step).stream())
            .collect(Collectors.toList());
      case "AlterTableDropColumnEvent":
        return Collections.singletonList(ColumnChange.drop(event.droppedName()));
      case "AlterTableAddColumnEvent":
      case "AlterTableModifyColumnEvent":
      case "AlterTableChangeColumnEvent":
        // RENAME COLUMN gives no type.
        SeaTunnelDataType<?> type = event.column().getDataType();
        return Collections.singletonList(
            new ColumnChange(
                event.oldName(),
                event.column().getName(),
                type == null ? null : FieldType.of(type),
                event.isFirst(),
                event.after()));
      case "AlterTableNameEvent":
      case "FlushEvent":
        return Collections.emptyList();
      default:
        throw new BadValueException(
            "the engine announced "
                + event.kind()
                + ", which this sink does not know; start the job afresh");
    }
  }
}
