package io.cloudconnectors.datahub.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.contract.RecoveryContract;
import io.cloudconnectors.core.contract.SinkJob;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.sink.runtime.WriterState;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataHubRecoveryTest extends RecoveryContract<DataHubStandIn> {
  @Override
  protected DataHubStandIn startService() throws Exception {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSinkFactory factory() {
    return new DataHubSinkFactory();
  }

  @Override
  protected boolean isStore() {
    return false;
  }

  @Test
  void serverErrorsUseUpNoRetriesByDefault() throws Exception {
    assertWaitsOut(5, "");
  }

  @Test
  void aJobThatSetsALimitGivesUpAfterSoManyRetries() throws Exception {
    SinkRun run = meetServerErrors(newLedger(), "retryTimes = 1");

    assertThatThrownBy(run::close).hasMessageContaining("gave up after 1 retries (retryTimes)");
    assertThat(service.traffic().calls()).isEqualTo(2);
  }

  private static void writeEveryKey(SinkJob job, int parallelism, int version) throws Exception {
    for (int key = 0; key < 60; key++) {
      job.write(key % parallelism, RowKind.INSERT, new LedgerRow("key-" + key, version, "x"));
    }
  }

  /** Returns the savepoint of a job whose topic has gained shards since. */
  private List<byte[]> savepointAndExtend(String topic) throws Exception {
    service.createExtendingLedger(topic);
    try (SinkJob job = start(topic, 2, List.of())) {
      writeEveryKey(job, 2, 0);
      List<byte[]> savepoint = job.checkpoint();
      service.reshard(topic, 0);
      return savepoint;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aRestoreLeavesTheKeysOfAnExtendedTopicOnTheirShards(int parallelism) throws Exception {
    String topic = newName();

    try (SinkJob job = start(topic, parallelism, savepointAndExtend(topic))) {
      writeEveryKey(job, parallelism, 1);
      job.checkpoint();
    }

    // The ledger lists the shards one after another, so a key that has moved can come out of order.
    assertThat(service.ledger(topic).stream().collect(Collectors.groupingBy(LedgerRow::id)))
        .hasSize(60)
        .allSatisfy(
            (key, rows) -> assertThat(rows).extracting(LedgerRow::version).containsExactly(0L, 1L));
  }

  @Test
  void aHigherParallelismIsRefusedIfTheNewWritersAreOutOfReach() throws Exception {
    String topic = newName();
    service.createExtendingLedger(topic);
    var sink =
        SinkRun.build(
            factory(),
            service.sinkOptions(topic),
            Tables.LEDGER,
            new JobContext().setJobMode(JobMode.STREAMING));
    List<WriterState> states;
    try (SinkRun run = new SinkRun(sink, 0, 1, List.of())) {
      states = run.writer().snapshotState(1);
    }
    service.reshard(topic, 0);

    assertThatThrownBy(() -> new SinkRun(sink, 0, 2, states))
        .hasMessageContainingAll(topic, "keys would move", "restore at parallelism 1 or less");
  }

  @Test
  void theSourceHoldsBackAFirstHalfUntilItsSecondIsStored() throws Exception {
    String topic = newLedger();
    SinkRun.write(
        factory(),
        service.sinkOptions(topic),
        Tables.LEDGER,
        List.of(Tables.row(RowKind.INSERT, BEFORE), Tables.row(RowKind.UPDATE_BEFORE, BEFORE)));
    try (SourceRun run =
        new SourceRun(
            SourceRun.build(
                new DataHubSourceFactory(), service.sourceOptions(topic), JobMode.STREAMING),
            1,
            null)) {
      run.pollUntil(() -> !run.rows().isEmpty());
      for (int i = 0; i < 5; i++) {
        run.poll();
      }
      assertThat(run.rows()).extracting(SeaTunnelRow::getRowKind).containsExactly(RowKind.INSERT);
      SinkRun.write(
          factory(),
          service.sinkOptions(topic),
          Tables.LEDGER,
          List.of(Tables.row(RowKind.UPDATE_AFTER, AFTER)));
      run.pollUntil(() -> run.rows().size() > 1);
      assertThat(run.rows())
          .extracting(SeaTunnelRow::getRowKind)
          .containsExactly(RowKind.INSERT, RowKind.UPDATE_BEFORE, RowKind.UPDATE_AFTER);
    }
  }

  @Test
  void aRestoreWithMoreReplicasInOneTaskIsNotRefused() throws Exception {
    String topic = newName();
    List<byte[]> savepoint = savepointAndExtend(topic);
    try (SinkJob job =
        new SinkJob(
            factory(),
            Tables.with(service.sinkOptions(topic), "multi_table_sink_replica = 2"),
            2,
            savepoint)) {
      writeEveryKey(job, 2, 1);
      job.checkpoint();
    }
    assertThat(service.ledger(topic)).hasSize(120);
  }
}
