package io.cloudconnectors.datahub.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.datahub.DataHubTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is retried, for how long, and what the job says when it gives up. */
class PutFailureTest extends DataHubTest {
  private static final LedgerRow ROW = new LedgerRow("key", 1, "x");

  @Test
  void aPutIsRepeatedRetryTimesAndThenFailsWithTheCodeAndRequestId() throws Exception {
    SinkRun run = open(newLedger(), "retryTimes = 2", Tables.LEDGER);
    service.inject(Faults.NONE.withErrorRate(1));
    run.write(ROW);

    assertThatThrownBy(run::close)
        .hasMessageContainingAll("retryTimes", "InternalServerError")
        .message()
        .containsPattern("request id [0-9a-f]{32}");
    assertThat(service.traffic().calls()).isEqualTo(3);
  }

  @Test
  void aPutWhoseReplyIsLostIsNotRepeatedBehindOurBack() throws Exception {
    String topic = newLedger();
    SinkRun run = open(topic, "retryTimes = 0", Tables.LEDGER);
    service.inject(Faults.NONE.withDropRate(1));
    run.write(ROW);

    assertThatThrownBy(run::close).hasMessageContaining("no reply");
    assertThat(service.ledger(topic)).containsExactly(ROW);
  }

  @Test
  void throttlingUsesUpNoRetry() throws Exception {
    String topic = newLedger();
    try (SinkRun run = open(topic, "retryTimes = 0, flush_interval_ms = 1", Tables.LEDGER)) {
      service.inject(Faults.NONE.withThrottleRate(1));
      run.write(ROW);
      await().atMost(Duration.ofSeconds(60)).until(() -> service.traffic().faulted() > 1);
      service.inject(Faults.NONE);
    }

    assertThat(service.ledger(topic)).containsExactly(ROW);
  }

  /** Only write_timeout_ms bounds an outage, since at most its first attempt uses a retry. */
  @Test
  void anOutageUsesUpOneRetryHoweverManyConnectionsItCut() throws Exception {
    String topic = newLedger();
    try (SinkRun run = open(topic, "retryTimes = 1, flush_interval_ms = 1", Tables.LEDGER)) {
      service.inject(Faults.NONE.withMaxDelayMillis(50));
      while (service.traffic().connections() < 3) {
        run.writeAll(Tables.ledgerRows(20));
        run.checkpoint();
      }
      service.inject(Faults.NONE.withDown(true));
      run.write(ROW);
      Thread.sleep(1_000);
      service.inject(Faults.NONE);
    }

    assertThat(service.ledger(topic)).contains(ROW);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GetTopic", "PutRecords"})
  void aMissingPermissionIsNamed(String permission) {
    String topic = newTopic("id BIGINT");
    service.mock().deny(permission);

    assertThatThrownBy(() -> write(topic, "", "id = int", Tables.row(1)))
        .hasMessageContainingAll(topic, "NoPermission", "grant the account dhs:" + permission);
  }

  @Test
  void anAccountThatMayOnlyWriteRunsUnderTheDefaults() throws Exception {
    String topic = newTopic("id BIGINT");
    service.inject(Faults.NONE.withDescribeDenied(true));

    write(topic, "", "id = int", Tables.row(1));

    assertThat(service.dump(topic)).hasSize(1);
  }
}
