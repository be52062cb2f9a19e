package io.cloudconnectors.dynamodb.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.RecoveryContract;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.dynamodb.standin.DynamoDbStandIn;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;

class DynamoDbRecoveryTest extends RecoveryContract<DynamoDbStandIn> {
  @Override
  protected DynamoDbStandIn startService() throws Exception {
    return new DynamoDbStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new DynamoDbSinkFactory();
  }

  @Override
  protected boolean isStore() {
    return true;
  }

  @Test
  void serverErrorsUseUpNoRetriesByDefault() throws Exception {
    assertWaitsOut(30, "retry_max_delay_ms = 10");
  }

  @Test
  void aJobThatSetsALimitGivesUpAfterSoManyRetries() throws Exception {
    SinkRun run = meetServerErrors(newLedger(), "max_retries = 1");

    assertThatThrownBy(run::close).hasMessageContaining("gave up after 1 retries (max_retries)");
    assertThat(service.traffic().calls()).isEqualTo(2);
  }

  @Test
  void aTaskThatIsThrottledWhileAnotherIsServedDoesNotTimeOut() throws Exception {
    String table = newLedger();
    Map<String, Object> options = Tables.with(service.sinkOptions(table), "write_timeout_ms = 700");
    var sink =
        SinkRun.build(
            factory(), options, Tables.LEDGER, new JobContext().setJobMode(JobMode.BATCH));
    try (SinkRun served = new SinkRun(sink, 0, 2, List.of());
        SinkRun starved = new SinkRun(sink, 1, 2, List.of())) {
      served.write(BEFORE);
      served.checkpoint();
      service.inject(Faults.NONE.withThrottleRate(1));
      starved.write(AFTER);
      Thread.sleep(2_000);
      service.inject(Faults.NONE);
      starved.checkpoint();
    }
    assertThat(service.ledger(table)).containsExactly(AFTER);
  }

  @Test
  void aDeleteOfDropDataThatLandsLateDoesNotRemoveTheJobsRow() throws Exception {
    String table = newLedger(List.of(BEFORE));
    AtomicBoolean first = new AtomicBoolean(true);
    service.intercept((operation, request, real) -> {
      if (operation.equals("BatchWriteItem") && first.getAndSet(false)) {
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
            .execute(new FutureTask<>(real::call));
        return null;
      }
      return real.call();
    });

    SinkRun.write(
        factory(),
        Tables.with(service.sinkOptions(table), "data_save_mode = DROP_DATA, late_write_ms = 1500"),
        Tables.LEDGER,
        List.of(Tables.row(RowKind.INSERT, AFTER)));

    Thread.sleep(1200);
    assertThat(service.ledger(table)).containsExactly(AFTER);
  }
}
