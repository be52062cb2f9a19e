package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.source.Schemas;
import java.util.function.Function;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.event.AlterTableAddColumnEvent;
import org.apache.seatunnel.api.table.event.AlterTableChangeColumnEvent;
import org.apache.seatunnel.api.table.event.AlterTableDropColumnEvent;
import org.apache.seatunnel.api.table.event.AlterTableModifyColumnEvent;
import org.apache.seatunnel.api.table.event.SchemaChangeEvent;

/** Schema changes for {@link SinkRun#alter}. Types are spelled as in a job. */
public final class Alter {
  private Alter() {}

  public static Function<TableIdentifier, SchemaChangeEvent> addFirst(String name, String type) {
    return table ->
        AlterTableAddColumnEvent.addFirst(table, Schemas.column(name, Tables.type(type)));
  }

  public static Function<TableIdentifier, SchemaChangeEvent> modify(String name, String type) {
    return table ->
        AlterTableModifyColumnEvent.modify(table, Schemas.column(name, Tables.type(type)));
  }

  public static Function<TableIdentifier, SchemaChangeEvent> rename(
      String old, String name, String type) {
    return table ->
        AlterTableChangeColumnEvent.change(table, old, Schemas.column(name, Tables.type(type)));
  }

  public static Function<TableIdentifier, SchemaChangeEvent> drop(String name) {
    return table -> new AlterTableDropColumnEvent(table, name);
  }

  /** Fails unless the change fails the job with these words. */
  public static void assertRefused(
      SinkRun run, Function<TableIdentifier, SchemaChangeEvent> change, String... words) {
    assertThatThrownBy(() -> run.alter(change)).hasMessageContainingAll(words);
    assertThatThrownBy(run::close).hasMessageContainingAll(words);
  }
}
