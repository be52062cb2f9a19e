package io.cloudconnectors.datahub.sink;

import static io.cloudconnectors.datahub.standin.DataHubMock.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.datahub.client.model.ExpandMode;
import com.aliyun.datahub.client.model.Field;
import com.aliyun.datahub.client.model.FieldType;
import com.aliyun.datahub.client.model.RecordEntry;
import com.aliyun.datahub.client.model.RecordType;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.FailedRecord;
import com.aliyun.datahub.client.model.protobuf.DatahubProtos.PutRecordsResponse;
import io.cloudconnectors.core.contract.Letters;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.proto.ProtoWriter;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.datahub.DataHubTest;
import io.cloudconnectors.datahub.codec.Frame;
import io.cloudconnectors.datahub.codec.PutFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An account with the permissions of SeaTunnel's own sink, which may not list shards. */
class TopicSenderTest extends DataHubTest {
  @BeforeEach
  void denyListing() {
    service.mock().deny("ListShard");
  }

  private void write(String topic, String options, List<LedgerRow> rows) throws Exception {
    try (SinkRun run = open(topic, options, Tables.LEDGER)) {
      run.writeAll(rows);
    }
  }

  private Map<String, String> shardsByKey(String topic) {
    List<RecordEntry> records = service.records(topic);
    List<LedgerRow> rows = service.ledger(topic);
    return IntStream.range(0, rows.size())
        .boxed()
        .collect(Collectors.toMap(i -> rows.get(i).id(), i -> records.get(i).getShardId()));
  }

  @Test
  void aMissingTopicIsCreatedAndKeysGoWhereTheirTextWouldSendThem() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(500);
    String topic = newName();

    write(topic, "", rows);

    assertThat(shardsByKey(topic)).hasSize(500).isEqualTo(shardsByKey(newLedger(rows)));
  }

  @Test
  void keysStayInOrderThroughSplitsMergesAndRefusedRecords() throws Exception {
    String topic = newLedger();
    service.mock().topic(topic).openShardsSlowly(60);
    Random random = new Random(5);
    List<LedgerRow> written = new ArrayList<>();
    try (SinkRun run = open(topic, "retryTimes = 0, flush_interval_ms = 1", Tables.LEDGER)) {
      service.inject(Faults.NONE.withPartialRate(0.1).withMaxDelayMillis(8));
      for (int version = 0; version < 300; version++) {
        written.add(new LedgerRow("key-" + random.nextInt(60), version, ""));
        run.write(written.get(version));
        if (version % 100 == 50) {
          service.reshard(topic, random.nextLong());
          Thread.sleep(150);
        }
      }
    }

    assertThat(service.ledger(topic).stream().collect(Collectors.groupingBy(LedgerRow::id)))
        .isEqualTo(written.stream().collect(Collectors.groupingBy(LedgerRow::id)));
  }

  @Test
  void aRejectedRecordIsNamedAndCostsNoOther(@TempDir Path letters) throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(50);
    service.inject(Faults.NONE.withPoisonId(rows.get(49).id()));
    String topic = newLedger();

    write(topic, Letters.options(letters), rows);

    assertThat(service.ledger(topic)).containsExactlyInAnyOrderElementsOf(rows.subList(0, 49));
    assertThatThrownBy(() -> write(newLedger(), "", rows))
        .hasMessageContainingAll(rows.get(49).id(), "MalformedRecord")
        .message()
        .containsPattern("request id [0-9a-f]{32}");
  }

  @Test
  void aFieldMayBeAppendedWhileTheJobRuns() throws Exception {
    String topic = newLedger();
    LedgerRow row = new LedgerRow("key", 1, "x");
    try (SinkRun run = open(topic, "retryTimes = 0", Tables.LEDGER)) {
      service.sdk().appendField(PROJECT, topic, new Field("later", FieldType.STRING));
      run.write(row);
    }

    assertThat(service.ledger(topic)).containsExactly(row);
  }

  @Test
  void theLargestRecordLeavesRoomForItsKeyAndKind() throws Exception {
    String topic = newTopic();
    SeaTunnelRow row = Tables.row((Object) new byte[(4 << 20) - 128 - 10]);
    row.setRowKind(RowKind.UPDATE_BEFORE);

    write(topic, "partition_keys = [b]", "b = bytes", row);

    assertThat(service.records(topic)).hasSize(1);
  }

  @Test
  void anExtendingTopicTakesOnlyRowsWithoutAKey() throws Exception {
    String topic = newName();
    service.sdk().createTopic(PROJECT, topic, 3, 1, RecordType.BLOB, "", ExpandMode.ONLY_EXTEND);

    assertThatThrownBy(() -> open(topic, "", Tables.LEDGER))
        .hasMessageContainingAll("grant the account dhs:ListShard", "partition_keys = []");
    write(topic, "partition_keys = []", Tables.ledgerRows(9));

    assertThat(service.records(topic))
        .hasSize(9)
        .extracting(RecordEntry::getShardId)
        .containsOnly("0", "1", "2");
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "1, 3", "1, -1"})
  void aReplyThatDoesNotSayWhichRecordsFailedIsNoSuccess(int count, int index) {
    byte[] reply =
        PutRecordsResponse.newBuilder()
            .setFailedCount(count)
            .addFailedRecords(FailedRecord.newBuilder().setIndex(index))
            .build()
            .toByteArray();
    ProtoWriter frame = Frame.begin(reply.length);
    frame.raw(reply);

    assertThatThrownBy(() -> PutFailure.listedIn(Frame.end(frame), 3))
        .hasMessageContaining("which records failed");
  }
}
