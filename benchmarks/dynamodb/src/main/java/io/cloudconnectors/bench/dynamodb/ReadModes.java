package io.cloudconnectors.bench.dynamodb;

import static io.cloudconnectors.bench.Contender.reading;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.bench.Contender;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Service;
import io.cloudconnectors.testkit.Rows;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** The source's other ways to read a table, to be held against its plain scan. */
final class ReadModes {
  private static final int PACED_ROWS_PER_SECOND = 100_000;

  private ReadModes() {}

  static List<Contender> all() {
    return List.of(
        mode("inferred schema", DynamoDbSuite::table).withReadAs(ReadModes::inferred),
        mode(
                "extra attributes",
                trial -> DynamoDbSuite.source(trial).with("extra_attributes_column", "more"))
            .withReadAs((type, row) -> Arrays.copyOf(row.getFields(), row.getArity() + 1)),
        mode("item column", trial -> DynamoDbSuite.table(trial).with("item_column", "item"))
            .withReadAs((type, row) ->
                new Object[] {row.getField(0), new String(new ItemJson(type, row).bytes(), UTF_8)}),
        // The server lets every item pass, and takes all of them for one partition key's.
        mode(
            "filter",
            trial -> DynamoDbSuite.source(trial).with("filter_expression", "attribute_exists(id)")),
        mode(
            "query",
            trial ->
                DynamoDbSuite.source(trial)
                    .with("key_condition_expression", "id = :id")
                    .with("expression_attribute_values", Map.of("id", "k"))),
        mode("capacity for 100,000 rows/s, parallelism 2", ReadModes::paced)
            .withMaxRows(10L * PACED_ROWS_PER_SECOND));
  }

  private static Contender mode(String name, Function<Trial, Block> source) {
    return Contender.mode(
        "Mode: " + name, Service.DYNAMODB, trial -> reading(trial, source.apply(trial)));
  }

  private static Block paced(Trial trial) {
    Rows rows = trial.rows();
    double itemBytes =
        LongStream.range(0, 1000)
            .map(n -> new ItemJson(rows.shape().rowType(), rows.row(n)).size())
            .average()
            .orElseThrow();
    return DynamoDbSuite.source(trial)
        .with("parallelism", 2)
        .with("max_capacity_units", PACED_ROWS_PER_SECOND * itemBytes / Pages.BYTES_PER_UNIT);
  }

  /** The key, and then the other fields by name. */
  private static Object[] inferred(SeaTunnelRowType type, SeaTunnelRow row) {
    Map<String, Object> fields = new TreeMap<>();
    for (int i = 0; i < row.getArity(); i++) {
      String name = type.getFieldName(i);
      fields.put(name.equals("id") ? "" : name, widened(type.getFieldType(i), row.getField(i)));
    }
    return fields.values().toArray();
  }

  private static Object widened(SeaTunnelDataType<?> type, Object value) {
    if (value instanceof SeaTunnelRow row) {
      return inferred((SeaTunnelRowType) type, row);
    }
    if (value instanceof Map<?, ?> map) {
      return new TreeMap<>(map).values().stream().map(member -> widened(type, member)).toArray();
    }
    if (value instanceof Double number) {
      return BigDecimal.valueOf(number).setScale(2, RoundingMode.UNNECESSARY);
    }
    return value instanceof Integer number ? (Object) number.longValue() : value;
  }
}
