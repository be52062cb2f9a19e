package io.cloudconnectors.core.sink.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.contract.Values;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.ColumnChange;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.sink.SinkMode;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;

class WriterStateTest {
  private static WriterState state(SeaTunnelRow held, List<Field> fields) throws IOException {
    Tally tally = new Tally();
    tally.recorded("letters.jsonl");
    tally.passedOver(ConnectorException.badRow("bad"));
    return new WriterState(
        "job table",
        new WriterSlot(3, 8, 2),
        new byte[] {7},
        RowSchema.of(fields)
            .after(List.of(new ColumnChange("value", "renamed", null, false, null))),
        SavedRows.save(held, fields),
        1234,
        SinkMode.REPAIR,
        tally);
  }

  @Property(seed = "1", tries = 200)
  void aHeldRowSurvivesBothOfTheEnginesSerializationsExactly(@ForAll("values") Values.Typed typed)
      throws IOException {
    List<Field> fields = List.of(new Field("value", FieldType.of(typed.type())));
    WriterState state = state(new SeaTunnelRow(new Object[] {typed.value()}), fields);

    WriterState restored =
        Tables.shipped(WriterState.FORMAT.deserialize(WriterState.FORMAT.serialize(state)));

    assertThat(restored).usingRecursiveComparison().isEqualTo(state);
    assertThat(Values.comparable(SavedRows.restore(restored.heldRow(), fields).getField(0)))
        .isEqualTo(Values.comparable(typed.value()));
  }

  @Provide
  Arbitrary<Values.Typed> values() {
    return Values.typed();
  }

  /** The fixture is never made anew, because users hold such checkpoints. */
  @Test
  void aFormat2StateStillRestores() throws IOException {
    List<Field> fields =
        Upstream.of(
                Tables.of("t", "fields { id = \"decimal(9, 3)\", vector = bytes, gained = int }"))
            .fields();
    Object[] values = {new BigDecimal("1.50"), ByteBuffer.wrap(new byte[] {1, 2}), null};
    Path fixture = Path.of("src/test/resources/checkpoints/format-2-writer.txt");
    WriterState state =
        WriterState.FORMAT.deserialize(Base64.getDecoder().decode(Files.readString(fixture)));

    assertThat(state.withHeldRow(null))
        .usingRecursiveComparison()
        .ignoringFields("tally.startedAt")
        .isEqualTo(
            new WriterState(
                "job table",
                new WriterSlot(3, 8, 2),
                new byte[] {7},
                null,
                null,
                1234,
                SinkMode.WRITE,
                new Tally()));
    assertThat(SavedRows.restore(state.heldRow(), fields).getFields()).isEqualTo(values);
  }
}
