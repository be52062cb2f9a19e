package io.cloudconnectors.dynamodb.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.dynamodb.DynamoDbTest;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;

class ReadCapacityTest extends DynamoDbTest {
  private static final int ITEMS = 400;

  /** Each item costs a unit to read, so that the table is two seconds' worth at 200. */
  private static final List<LedgerRow> ROWS =
      IntStream.range(0, ITEMS)
          .mapToObj(n -> new LedgerRow("key-" + n, n, "x".repeat(8_100)))
          .toList();

  private String table;

  private record Charge(long nanos, double units) {}

  @BeforeAll
  void fill() {
    table = newName();
    service.create(
        DynamoDbStandIn.definition(table, "id S")
            .billingMode(BillingMode.PROVISIONED)
            .provisionedThroughput(
                units -> units.readCapacityUnits(1_000L).writeCapacityUnits(1L)));
    service.load(table, ROWS);
  }

  /** Restores the job before its first row, so that it runs at another parallelism than planned. */
  @ParameterizedTest
  @CsvSource({"max_capacity_units = 200, 1, 3", "max_capacity_percent = 20, 3, 1"})
  void aJobUsesWhatItAllowsItselfAndNoMore(String limit, int planned, int restored)
      throws Exception {
    PipelineSource source =
        SourceRun.build(
            new DynamoDbSourceFactory(),
            Tables.with(service.sourceOptions(table), limit),
            JobMode.BATCH);
    SourceRun.State state;
    try (SourceRun run = new SourceRun(source, planned, null)) {
      state = run.checkpoint();
    }
    List<Charge> charges = new CopyOnWriteArrayList<>();
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      charges.add(
          new Charge(
              System.nanoTime(), reply.body().at("/ConsumedCapacity/CapacityUnits").asDouble()));
      return reply;
    });
    long start = System.nanoTime();
    try (SourceRun run = new SourceRun(source, restored, state)) {
      assertThat(run.toEnd()).hasSize(ITEMS);
      run.checkpoint();
      assertThat(run.metric("CloudSourceConsumedCapacity"))
          .isGreaterThanOrEqualTo(ITEMS - restored);
    }

    double used = 0;
    for (Charge charge : charges) {
      used += charge.units();
      // A reader may be one request ahead, and make up for a tenth of a second.
      assertThat(used).isLessThan(200 * ((charge.nanos() - start) / 1e9 + 0.3));
    }
    // A loaded machine is slower, so this bound is loose; bin/bench shows the rate itself.
    assertThat(used / ((charges.get(charges.size() - 1).nanos() - start) / 1e9))
        .isGreaterThan(200 / 3.0);
  }
}
