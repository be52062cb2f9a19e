package io.cloudconnectors.datahub.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.datahub.client.model.SubscriptionOffset;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.datahub.DataHubTest;
import io.cloudconnectors.datahub.standin.DataHubMock;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that newer SDKs have written share a sequence number with the others of their batch. */
class BatchProtocolTest extends DataHubTest {
  private int written;

  /** Adds batches of these sizes, whose records count up from 0. */
  private void add(String topic, boolean cut, int... sizes) {
    for (int size : sizes) {
      service.put(
          topic,
          IntStream.range(0, size).mapToObj(_ -> service.record(topic, "" + written++)).toList());
      service.mock().topic(topic).joinLast("0", size, cut);
    }
  }

  private String topicOf(boolean cut, int... sizes) {
    written = 0;
    String topic = newTopic("n BIGINT");
    add(topic, cut, sizes);
    return topic;
  }

  private static List<Long> numbers(List<SeaTunnelRow> rows) {
    return rows.stream().map(row -> (Long) row.getField(0)).toList();
  }

  private static List<Long> range(int from, int to) {
    return LongStream.range(from, to).boxed().toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBatchJobReadsItsLastBatchWhole(boolean cut) throws Exception {
    assertThat(numbers(read(topicOf(cut, 40), ""))).isEqualTo(range(0, 40));
  }

  @Test
  void aRecordIsIdentifiedByItsSequenceAndItsIndex() throws Exception {
    assertThat(
            read(topicOf(false, 2, 1), "sequence_field = s, batch_index_field = i").stream()
                .map(row -> row.getField(1) + "." + row.getField(2)))
        .containsExactly("0.0", "0.1", "1.0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void restoresAndLostCursorsInsideBatchesGiveEachRecordOnce(boolean cut) throws Exception {
    String topic = topicOf(cut, 1, 700, 3, 1, 1, 900, 2);
    service.inject(Faults.rough(1).withPartialRate(0.8));
    List<Long> all = new ArrayList<>();
    SourceRun.State state = null;
    int restores = 0;
    for (; all.size() < written; restores++) {
      try (SourceRun run = stream(topic, "", state)) {
        run.pollUntil(() -> !run.rows().isEmpty());
        service.mock().topic(topic).expireCursors();
        state = run.checkpoint();
        all.addAll(numbers(run.rows()));
      }
    }

    assertThat(all).isEqualTo(range(0, written));
    assertThat(restores).isGreaterThan(2);
  }

  @Test
  void theRestOfABatchThatExpiresIsReportedAsMissed() throws Exception {
    String topic = topicOf(false, 900, 1);
    SourceRun.State state;
    try (SourceRun run = stream(topic, "", null)) {
      run.pollUntil(() -> !run.rows().isEmpty());
      state = run.checkpoint();
      assertThat(run.rows()).hasSizeLessThan(900);
    }
    service.mock().topic(topic).trim("0", 1);

    SourceRun run = stream(topic, "", state);
    assertThatThrownBy(() -> run.pollUntil(() -> !run.rows().isEmpty()))
        .hasMessageContaining("records 0 to 0 of shard 0 expired");
    assertThatThrownBy(run::close).hasMessageContaining("expired");
  }

  @Test
  void aSubscriptionHoldsTheIndexWithinABatch() throws Exception {
    String topic = topicOf(false, 5);
    String id = service.sdk().createSubscription(DataHubMock.PROJECT, topic, "").getSubId();
    SubscriptionOffset offset = new SubscriptionOffset();
    offset.setBatchIndex(1);
    service.sdk().resetSubscriptionOffset(DataHubMock.PROJECT, topic, id, Map.of("0", offset));
    String options = "start_mode = subscription, subscription_id = " + id;

    assertThat(numbers(read(topic, options))).isEqualTo(range(2, 5));
    add(topic, false, 2);
    assertThat(numbers(read(topic, options))).isEqualTo(range(5, 7));
  }

  @Test
  void aBatchThatComesUnopenedIsNotTakenForAValue() {
    String topic = newTopic();
    ByteBuffer batch =
        ByteBuffer.allocate(40)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put("DHUB".getBytes(UTF_8))
            .putInt(0)
            .putInt(40);
    put(topic, new String(batch.array(), UTF_8));

    assertThatThrownBy(() -> read(topic, ""))
        .hasMessageContainingAll("record 0 of shard 0", "batch protocol");
  }
}
