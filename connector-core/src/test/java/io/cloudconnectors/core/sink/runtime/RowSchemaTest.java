package io.cloudconnectors.core.sink.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.engine.SchemaEvent;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.event.AlterTableAddColumnEvent;
import org.apache.seatunnel.api.table.event.AlterTableChangeColumnEvent;
import org.apache.seatunnel.api.table.event.AlterTableColumnEvent;
import org.apache.seatunnel.api.table.event.AlterTableDropColumnEvent;
import org.apache.seatunnel.api.table.event.AlterTableModifyColumnEvent;
import org.apache.seatunnel.api.table.event.handler.DataTypeChangeEventDispatcher;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

class RowSchemaTest {
  private static final TableIdentifier TABLE = Tables.LEDGER.getTableId();
  private static final StateFormat<RowSchema> FORMAT =
      new StateFormat<>(RowSchema::write, RowSchema::read);

  @Property(seed = "1", tries = 200)
  void anyChangesGiveTheFieldsThatSeaTunnelsSourcesGiveTheirRows(@ForAll Random random)
      throws IOException {
    SeaTunnelRowType theirs = Tables.LEDGER.getSeaTunnelRowType();
    RowSchema ours = RowSchema.of(FieldType.of(theirs).fields());
    Set<String> ever = new HashSet<>(List.of(theirs.getFieldNames()));
    for (int step = 0; step < 20; step++) {
      List<String> names = new ArrayList<>(List.of(theirs.getFieldNames()));
      String old = names.remove(random.nextInt(names.size()));
      String fresh =
          Stream.generate(() -> "c" + random.nextInt(30))
              .filter(name -> !names.contains(name) && !name.equals(old))
              .findFirst()
              .orElseThrow();
      int kind = random.nextInt(names.isEmpty() ? 3 : 4);
      Column column =
          Schemas.column(
              kind == 1 ? old : fresh,
              Tables.type(List.of("int", "decimal(9, 2)", "array<string>").get(random.nextInt(3))));
      boolean first = random.nextInt(3) == 0;
      String after =
          first || names.isEmpty() || random.nextBoolean()
              ? null
              : names.get(random.nextInt(names.size()));
      AlterTableColumnEvent event =
          switch (kind) {
            case 0 -> new AlterTableAddColumnEvent(TABLE, column, first, after);
            case 1 -> new AlterTableModifyColumnEvent(TABLE, column, first, after);
            case 2 -> new AlterTableChangeColumnEvent(TABLE, old, column, first, after);
            default -> new AlterTableDropColumnEvent(TABLE, old);
          };

      theirs = new DataTypeChangeEventDispatcher().reset(theirs).apply(event);
      ours =
          FORMAT.deserialize(
              FORMAT.serialize(ours.after(ColumnChanges.of(new SchemaEvent(event)))));

      ever.addAll(List.of(theirs.getFieldNames()));
      assertThat(ours.fields()).isEqualTo(FieldType.of(theirs).fields());
      assertThat(Stream.concat(ours.fields().stream(), ours.retired().stream()).map(Field::name))
          .containsExactlyInAnyOrderElementsOf(ever);
    }
  }
}
