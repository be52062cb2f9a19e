package io.cloudconnectors.datahub.sink;

import static io.cloudconnectors.datahub.standin.DataHubMock.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.datahub.client.model.ExpandMode;
import com.aliyun.datahub.client.model.RecordEntry;
import com.aliyun.datahub.client.model.RecordType;
import com.aliyun.datahub.client.model.ShardEntry;
import com.aliyun.datahub.client.model.ShardState;
import com.aliyun.datahub.client.model.TupleRecordData;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.datahub.DataHubTest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.junit.jupiter.api.Test;

/** Which shard a row goes to, and in which order. */
class RoutingTest extends DataHubTest {
  private Map<Object, String> shardsByKey(String topic) {
    return service.records(topic).stream()
        .collect(
            Collectors.toMap(
                record -> ((TupleRecordData) record.getRecordData()).getField(0),
                RecordEntry::getShardId));
  }

  @Test
  void thePrimaryKeyGoesWhereTheServiceItselfWouldSendIt() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(300);
    String topic = newLedger();
    try (SinkRun run = open(topic, "", Tables.LEDGER)) {
      run.writeAll(rows);
    }

    assertThat(shardsByKey(topic)).hasSize(300).isEqualTo(shardsByKey(newLedger(rows)));
  }

  @Test
  void equalKeysShareAShardHoweverTheyAreSpelled() throws Exception {
    String topic = newName();
    service.createTopic(topic, 256, "a DECIMAL", "b STRING");

    write(
        topic,
        "partition_keys = [A, b]",
        "a = \"decimal(5, 2)\", b = string",
        Tables.row(new BigDecimal("1.0"), null),
        Tables.row(new BigDecimal("1.00"), null));

    assertThat(Set.copyOf(shardsByKey(topic).values())).hasSize(1);
  }

  @Test
  void keysStayInOrderThroughSplitsMergesAndFaults() throws Exception {
    String topic = newLedger();
    service.mock().topic(topic).openShardsSlowly(60);
    Random random = new Random(5);
    List<LedgerRow> written = new ArrayList<>();
    try (SinkRun run = open(topic, "flush_interval_ms = 1", Tables.LEDGER)) {
      // No reply is dropped, so no record is repeated and the order can be compared exactly.
      service.inject(Faults.rough(5).withDropRate(0).withErrorRate(0));
      for (int version = 0; version < 2_000; version++) {
        written.add(new LedgerRow("key-" + random.nextInt(50), version, ""));
        run.write(written.get(version));
        if (version % 250 == 0) {
          service.reshard(topic, random.nextLong());
          Thread.sleep(150);
        }
      }
    }

    assertThat(service.ledger(topic).stream().collect(Collectors.groupingBy(LedgerRow::id)))
        .isEqualTo(written.stream().collect(Collectors.groupingBy(LedgerRow::id)));
  }

  @Test
  void onAnExtendingTopicKeysGoByFnvAndStayPutWhenShardsAreAdded() throws Exception {
    String topic = newName();
    service.sdk().createTopic(PROJECT, topic, 3, 1, RecordType.BLOB, "", ExpandMode.ONLY_EXTEND);
    try (SinkRun run = open(topic, "", Tables.of("t", "fields { id = string }", "id"))) {
      run.write(Tables.row("a"));
      run.checkpoint();
      service.sdk().extendShard(PROJECT, topic, 7);
      // This makes the sink list the shards again.
      service.mock().topic(topic).reload("1", 300);
      run.write(Tables.row("a"));
    }

    // FNV-1a of "a" is 0xE40C292C: 1 modulo 3, and 5 modulo 7.
    assertThat(service.records(topic))
        .extracting(RecordEntry::getShardId)
        .containsExactly("1", "1");
  }

  @Test
  void rowsWithoutAKeySpreadOverTheActiveShardsSeveralRequestsAtATime() throws Exception {
    String topic = newLedger();
    try (SinkRun run = open(topic, "partition_keys = []", Tables.LEDGER)) {
      service.sdk().splitShard(PROJECT, topic, "0");
      service.inject(Faults.NONE.withMaxDelayMillis(100));
      for (int version = 0; version < 30; version++) {
        run.write(new LedgerRow("same", version, "x".repeat(300_000)));
      }
    }

    assertThat(service.traffic().mostAtOnce()).isGreaterThan(1);
    assertThat(service.records(topic))
        .hasSize(30)
        .extracting(RecordEntry::getShardId)
        .containsOnly("1", "2", "3", "4", "5");
  }

  @Test
  void aPrimaryKeyThatTheRowsLackIsNamedAsTheCauseAndPartitionKeysMendIt() throws Exception {
    String topic = newTopic("total BIGINT");
    CatalogTable upstream = Tables.of("orders", "fields { total = bigint }", "id");

    assertThatThrownBy(() -> open(topic, "", upstream))
        .hasMessageContainingAll(
            "the primary key of orders includes \"id\", but the rows have only [total]",
            "keep that field upstream, or set partition_keys");
    for (String mend : List.of("partition_keys = [total]", "partition_keys = []")) {
      try (SinkRun run = open(topic, mend, upstream)) {
        run.write(Tables.row(5L));
      }
    }
    assertThat(service.records(topic)).hasSize(2);
  }

  @Test
  void aListingThatLeavesKeysWithoutAShardIsNotUsed() {
    List<ShardEntry> listing = service.sdk().listShard(PROJECT, newLedger()).getShards();
    for (ShardEntry shard : listing) {
      shard.setState(ShardState.CLOSING);
      assertThatThrownBy(() -> Routes.of(listing, false)).hasMessageContaining("do not cover");
      shard.setState(ShardState.ACTIVE);
    }
  }
}
