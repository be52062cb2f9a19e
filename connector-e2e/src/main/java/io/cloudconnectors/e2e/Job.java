package io.cloudconnectors.e2e;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cloudconnectors.testkit.GeneratorFactory;
import io.cloudconnectors.testkit.RecorderFactory;
import io.cloudconnectors.testkit.Recording;
import io.cloudconnectors.testkit.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.DecimalType;
import org.apache.seatunnel.api.table.type.MapType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** Writes a job file. A job can hold many flows, which saves starting an engine for each. */
public final class Job {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A source or a sink. */
  public record Block(String plugin, Map<String, Object> options) {
    public static Block generator(Rows rows) {
      return new Block(GeneratorFactory.NAME, rows.options());
    }

    public static Block recorder(Recording recording) {
      return new Block(RecorderFactory.NAME, recording.options(true));
    }

    public Block with(String key, Object value) {
      Map<String, Object> more = new LinkedHashMap<>(options);
      more.put(key, value);
      return new Block(plugin, more);
    }

    public Block withSchema(SeaTunnelRowType rowType) {
      return with("schema", Map.of("fields", declare(rowType)));
    }

    /** The same in the form whose names may hold a colon, with each field renamed. */
    public Block withColumns(SeaTunnelRowType rowType, UnaryOperator<String> naming) {
      List<Map<String, Object>> columns = new ArrayList<>();
      for (int i = 0; i < rowType.getTotalFields(); i++) {
        columns.add(
            Map.of(
                "name",
                naming.apply(rowType.getFieldName(i)),
                "type",
                declare(rowType.getFieldType(i))));
      }
      return with("schema", Map.of("columns", columns));
    }

    private static Object declare(SeaTunnelDataType<?> type) {
      if (type instanceof SeaTunnelRowType row) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < row.getTotalFields(); i++) {
          fields.put(row.getFieldName(i), declare(row.getFieldType(i)));
        }
        return fields;
      }
      // These print their parameters too, as a job spells them.
      boolean generic =
          type instanceof ArrayType || type instanceof MapType || type instanceof DecimalType;
      return (generic ? type : type.getSqlType()).toString().toLowerCase(Locale.ROOT);
    }

    private String text() {
      return "  " + plugin + " " + JSON.valueToTree(options) + "\n";
    }
  }

  private final Map<String, Object> env = new LinkedHashMap<>(Map.of("job.mode", "BATCH"));
  private final List<String> sources = new ArrayList<>();
  private final List<String> sinks = new ArrayList<>();

  public Job env(String key, Object value) {
    env.put(key, value);
    return this;
  }

  public Job flow(Block source, Block sink) {
    String name = "flow" + sources.size();
    sources.add(source.with("result_table_name", name).text());
    sinks.add(sink.with("source_table_name", name).text());
    return this;
  }

  /** A flow to each of the sinks. Zeta 2.3.8 cannot give the tables of one source to several. */
  public Job flows(Block source, List<Block> targets) {
    targets.forEach(sink -> flow(source, sink));
    return this;
  }

  /** The only flow of a job. Flink carries no updates between tables that have names. */
  public Job onlyFlow(Block source, Block sink) {
    sources.add(source.text());
    sinks.add(sink.text());
    return this;
  }

  public String text() {
    StringBuilder text = new StringBuilder("env {\n");
    env.forEach((key, value) -> text.append("  " + key + " = " + JSON.valueToTree(value) + "\n"));
    text.append("}\nsource {\n").append(String.join("", sources));
    text.append("}\nsink {\n").append(String.join("", sinks));
    return text.append("}\n").toString();
  }
}
