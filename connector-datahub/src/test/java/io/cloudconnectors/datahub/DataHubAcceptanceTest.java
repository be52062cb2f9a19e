package io.cloudconnectors.datahub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aliyun.datahub.client.model.protobuf.DatahubProtos.PutRecordsRequest;
import com.google.protobuf.ByteString;
import io.cloudconnectors.core.contract.Acceptance;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.sink.runtime.PipelineSinkFactory;
import io.cloudconnectors.core.source.runtime.PipelineSourceFactory;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import io.cloudconnectors.datahub.client.Shard;
import io.cloudconnectors.datahub.client.TopicAddress;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import io.cloudconnectors.datahub.source.DataHubSourceFactory;
import io.cloudconnectors.datahub.standin.DataHubStandIn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;

class DataHubAcceptanceTest extends Acceptance {
  @Override
  protected String variable() {
    return "LIVE_DATAHUB";
  }

  @Override
  protected String cost() {
    return "ten topics of two shards for a minute each, which may each be billed as a day, and about 10 MB of records";
  }

  @Override
  protected StandIn startStandIn() {
    return new DataHubStandIn();
  }

  @Override
  protected PipelineSinkFactory sink() {
    return new DataHubSinkFactory();
  }

  @Override
  protected PipelineSourceFactory source() {
    return new DataHubSourceFactory();
  }

  @Override
  protected String sinkBlock() {
    return "partition_keys = [id], shard_count = 2, time_zone = UTC, topic = " + table;
  }

  @Override
  protected String sourceBlock(List<String> fields) {
    return "topic = " + table + ", schema { " + columns(fields, name -> name) + " }";
  }

  private TopicClient client() {
    return TopicAddress.from(connection(DataHubOptions.ALL), table, retries()).open();
  }

  @Override
  protected void removeTable() {
    try (TopicClient client = client()) {
      client.drop();
    }
  }

  /** Puts so many records of one value to the first shard of a topic of one field. */
  private void put(String value, int records) throws IOException {
    PutRecordsRequest.Builder request = PutRecordsRequest.newBuilder();
    for (int i = 0; i < records; i++) {
      request
          .addRecordsBuilder()
          .getDataBuilder()
          .addDataBuilder()
          .setValue(ByteString.copyFromUtf8(value));
    }
    byte[] payload = request.build().toByteArray();
    CRC32C checksum = new CRC32C();
    checksum.update(payload);
    try (TopicClient client = client()) {
      client.put(
          "0",
          ByteBuffer.allocate(12 + payload.length)
              .put("DHUB".getBytes(UTF_8))
              .putInt((int) checksum.getValue())
              .putInt(payload.length)
              .put(payload)
              .array());
    }
  }

  @Test
  void aTimestampChoosesTheRecordsSince() throws Exception {
    List<LedgerRow> rows = Tables.ledgerRows(4);
    write("", rows.subList(0, 2));
    Thread.sleep(1_100);
    write("", rows.subList(2, 4));
    LocalDateTime since =
        read("system_time_field = at", LEDGER).stream()
            .filter(row -> (Long) row.getField(1) >= 2)
            .map(row -> (LocalDateTime) row.getField(3))
            .min(Comparator.naturalOrder())
            .orElseThrow();

    assertThat(read("start_mode = timestamp, start_timestamp = \"" + since + '"'))
        .containsExactlyInAnyOrderElementsOf(rows.subList(2, 4));
  }

  @Test
  void aStreamFromItsTipGivesEachLaterRecordOnceAcrossARestore() throws Exception {
    write("", List.of(new LedgerRow("a", 1, "x")));
    List<SeaTunnelRow> records = new ArrayList<>();
    SourceRun.State state = null;

    for (long version = 2; version <= 3; version++) {
      try (SourceRun run = stream("start_mode = latest", state)) {
        write("", List.of(new LedgerRow("a", version, "x")));
        run.pollUntil(() -> !run.rows().isEmpty());
        state = run.checkpoint();
        records.addAll(run.rows());
      }
    }

    assertThat(records).extracting(record -> record.getField(1)).containsExactly(2L, 3L);
  }

  @Test
  void aStringTakes2Megabytes() throws Exception {
    write("", List.of("id string"), List.of());
    assertLimit(2 << 20, bytes -> put("x".repeat(bytes), 1));
  }

  @Test
  void aBigintEndsOneAboveTheLeastLong() throws Exception {
    write("", List.of("id bigint"), List.of());
    assertLimit(0, below -> put(Long.toString(-Long.MAX_VALUE - below), 1));
  }

  @Test
  void aPutTakes10000RecordsAndAPage1000() throws Exception {
    write("", List.of("id string"), List.of());
    assertLimit(10_000, records -> put("x", records));
    try (TopicClient client = client()) {
      assertLimit(
          1_000, records -> client.get("0", new Shard(client, "0").oldest().getCursor(), records));
    }
  }
}
