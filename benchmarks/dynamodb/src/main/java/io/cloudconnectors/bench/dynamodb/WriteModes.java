package io.cloudconnectors.bench.dynamodb;

import static io.cloudconnectors.bench.Contender.writing;
import static io.cloudconnectors.bench.dynamodb.DynamoDbSuite.table;

import io.cloudconnectors.bench.Contender;
import io.cloudconnectors.bench.Trial;
import io.cloudconnectors.e2e.Job;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.e2e.Service;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.ArrayType;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;

/** The sink's other ways to write, to be held against its plain puts. */
final class WriteModes {
  private static final int PACED_ROWS_PER_SECOND = 30_000;

  private WriteModes() {}

  static List<Contender> all() {
    return List.of(
        Contender.verify(
            Service.DYNAMODB, trial -> table(trial).with("table", DynamoDbServer.FILLED)),
        mode("update", trial -> table(trial).with("write_mode", "update")).withMaxRows(100_000),
        mode(
            "sets",
            trial -> table(trial).with("set_columns", arrays(trial.rows().shape().rowType()))),
        mode(
            "dead letters",
            trial ->
                table(trial)
                    .with("on_bad_row", "dead_letter")
                    .with("dead_letter_path", trial.folder().resolve("letters").toString())),
        Contender.mode(
                "Mode: capacity for 30,000 rows/s, parallelism 2",
                Service.DYNAMODB,
                trial ->
                    writing(
                            trial,
                            table(trial)
                                .with(
                                    "max_capacity_units",
                                    PACED_ROWS_PER_SECOND * DynamoDbServer.UNITS_PER_PUT))
                        .env("parallelism", 2))
            .withMaxRows(10L * PACED_ROWS_PER_SECOND));
  }

  /** Whole items come only from a table, so they are held against a copy by schema. */
  static List<Contender> copies() {
    return List.of(
        Contender.ours(
            Service.DYNAMODB, trial -> new Job().flow(DynamoDbSuite.source(trial), table(trial))),
        Contender.mode(
            "Mode: item column",
            Service.DYNAMODB,
            trial -> {
              Block items = table(trial).with("item_column", "item");
              return new Job().flow(items, items);
            }));
  }

  private static Contender mode(String name, Function<Trial, Block> sink) {
    return Contender.mode(
        "Mode: " + name, Service.DYNAMODB, trial -> writing(trial, sink.apply(trial)));
  }

  private static List<String> arrays(SeaTunnelRowType type) {
    return IntStream.range(0, type.getTotalFields())
        .filter(i -> type.getFieldType(i) instanceof ArrayType)
        .mapToObj(type::getFieldName)
        .toList();
  }
}
