package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.ZetaCluster;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/**
 * Finds the schema that the rows of a restored job have. A source that announces changes goes on
 * with the schema of its checkpoint, whatever the job was planned with. Only the task behind one
 * reader sees those changes, and after a restore another reader may take over, so the tasks tell
 * each other. No row flows until all of them have been restored.
 */
final class RestoredSchemas {
  private static final String MAP = "cloud-connectors-schemas";
  private static final StateFormat<RowSchema> FORMAT =
      new StateFormat<>(RowSchema::write, RowSchema::read);

  private final PipelineSink sink;
  private final String key;
  private final ConcurrentMap<String, String> shared;

  RestoredSchemas(PipelineSink sink, LocalWriters neighbours) {
    this.sink = sink;
    this.key = sink.id().toString();
    ConcurrentMap<String, String> cluster =
        sink.endsWithItsInput() || !sink.keepsSchemas() ? null : ZetaCluster.map(MAP);
    this.shared = cluster == null ? neighbours.schemas() : cluster;
  }

  /** Tells the other tasks what these states hold. */
  void offer(List<WriterState> states) throws IOException {
    for (WriterState state : states) {
      RowSchema saved = state.schema();
      if (saved != null
          && sink.keepsSchemas()
          && (saved.version() > 0
              || (sink.sourceKeepsItsSchema() && !saved.equals(sink.upstream().schema())))) {
        String text = Base64.getEncoder().encodeToString(FORMAT.serialize(saved));
        String known = shared.putIfAbsent(key, text);
        while (known != null
            && parse(known).version() < saved.version()
            && !shared.replace(key, known, text)) {
          known = shared.putIfAbsent(key, text);
        }
        ZetaCluster.expireInADay(shared, key);
      }
    }
  }

  /** The upstream table with the newest schema that any task has offered so far. */
  Upstream newest() throws IOException {
    String known = shared.get(key);
    return known == null ? sink.upstream() : sink.upstream().with(parse(known));
  }

  private static RowSchema parse(String text) throws IOException {
    return FORMAT.deserialize(Base64.getDecoder().decode(text));
  }

  /**
   * The type by which the engine is to measure the rows. A field that the plan does not have counts
   * as nothing there.
   */
  static SeaTunnelRowType engineType(SeaTunnelRowType planned, List<Field> fields) {
    List<Field> known = FieldType.of(planned).fields();
    return new SeaTunnelRowType(
        Field.names(fields).toArray(new String[0]),
        fields.stream()
            .map(field ->
                known.contains(field)
                    ? planned.getFieldType(known.indexOf(field))
                    : BasicType.VOID_TYPE)
            .toArray(SeaTunnelDataType<?>[]::new));
  }
}
