package io.cloudconnectors.datahub.source;

import static io.cloudconnectors.datahub.standin.DataHubMock.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.aliyun.datahub.client.model.SubscriptionOffset;
import io.cloudconnectors.core.contract.SinkRun;
import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.datahub.DataHubTest;
import io.cloudconnectors.datahub.sink.DataHubSinkFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a read begins and ends, and what happens to positions meanwhile. */
class PositionTest extends DataHubTest {
  private String topicOf(String... words) {
    String topic = newTopic("word STRING");
    add(topic, words);
    return topic;
  }

  private void add(String topic, String... words) {
    Stream.of(words).forEach(word -> put(topic, word));
  }

  private static String words(List<SeaTunnelRow> rows) {
    return rows.stream().map(row -> (String) row.getField(0)).collect(Collectors.joining());
  }

  private static void expect(SourceRun run, String words) throws Exception {
    run.pollUntil(() -> run.rows().size() >= words.length());
    assertThat(words(run.rows())).isEqualTo(words);
  }

  private SubscriptionOffset offset(String topic, String subscription) {
    return service
        .sdk()
        .getSubscriptionOffset(PROJECT, topic, subscription, List.of("0"))
        .getOffsets()
        .get("0");
  }

  @Test
  void aBatchEndsWhereTheTopicStoodAtItsStart() throws Exception {
    String topic = topicOf("a", "b");
    PipelineSource source = build(topic, "", JobMode.BATCH);
    add(topic, "c");

    try (SourceRun run = new SourceRun(source, 1, null)) {
      assertThat(words(run.toEnd())).isEqualTo("ab");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void latestSkipsWhatIsThereAndAppliesAtTheFirstStartOnly(int earlier) throws Exception {
    String topic = topicOf(Collections.nCopies(earlier, "x").toArray(String[]::new));
    SourceRun.State state;
    try (SourceRun run = stream(topic, "start_mode = Latest", null)) {
      state = run.checkpoint();
    }
    add(topic, "a", "b");

    try (SourceRun run = stream(topic, "start_mode = Latest", state)) {
      expect(run, "ab");
    }
  }

  @Test
  void aTimestampBeginsAtTheFirstRecordSince() throws Exception {
    String topic = topicOf("a");
    Thread.sleep(3);
    add(topic, "b");
    long stored = service.records(topic).get(1).getSystemTime();
    LocalDateTime local =
        LocalDateTime.ofInstant(Instant.ofEpochMilli(stored), ZoneOffset.of("+8"));
    String since = "start_mode = timestamp, time_zone = Asia/Shanghai, start_timestamp = ";
    Thread.sleep(3);

    assertThat(words(read(topic, since + stored))).isEqualTo("b");
    assertThat(words(read(topic, since + '"' + local + '"'))).isEqualTo("b");
    assertThat(words(read(topic, since + "2020-01-01"))).isEqualTo("ab");
    try (SourceRun run = stream(topic, since + (stored + 1), null)) {
      run.poll();
      add(topic, "c");
      expect(run, "c");
    }
  }

  @Test
  void aTimestampWhoseRecordsHaveExpiredFailsAndEarliestDoesNot() throws Exception {
    String topic = topicOf("a", "b", "c");
    service.mock().topic(topic).trim("0", 2);

    assertThatThrownBy(() -> read(topic, "start_mode = timestamp, start_timestamp = 2020-01-01"))
        .hasMessageContainingAll("from 2020-01-01T00:00:00Z up to record 2 have expired");
    assertThat(words(read(topic, ""))).isEqualTo("c");
  }

  @ParameterizedTest
  @CsvSource({"3, false, records 1 to 2", "4, false, records 1 to 3", "4, true, records 1 to 3"})
  void aPositionThatWasTrimmedFailsTheJobAndSaysWhatWasMissed(
      int trimmed, boolean closed, String missed) throws Exception {
    String topic = topicOf("a");
    SourceRun.State state;
    try (SourceRun run = stream(topic, "", null)) {
      expect(run, "a");
      state = run.checkpoint();
    }
    add(topic, "b", "c", "d");
    service.mock().topic(topic).trim("0", trimmed);
    if (closed) {
      service.sdk().splitShard(PROJECT, topic, "0");
    }

    SourceRun run = stream(topic, "", state);
    assertThatThrownBy(() -> expect(run, "d"))
        .hasMessageContainingAll(topic, missed + " of shard 0 expired");
    assertThatThrownBy(run::close).hasMessageContaining("expired");
  }

  @Test
  void anExpiredCursorTrimmingBehindUsAndAShardOutOfServiceGoUnseen() throws Exception {
    String topic = topicOf("a");
    try (SourceRun run = stream(topic, "", null)) {
      expect(run, "a");
      service.mock().topic(topic).expireCursors();
      service.mock().topic(topic).trim("0", 1);
      add(topic, "b");
      expect(run, "ab");
      service.mock().topic(topic).reload("0", 600);
      Thread.sleep(650);
      add(topic, "c");
      expect(run, "abc");
    }
  }

  @Test
  void aClosedShardThatIsOutOfServiceIsNotTakenForDrained() throws Exception {
    String topic = topicOf("a");
    try (SourceRun run = stream(topic, "", null)) {
      expect(run, "a");
      service.inject(Faults.NONE.withStalled(true));
      run.pollUntil(() -> service.traffic().calls() > 0);
      add(topic, "b");
      service.sdk().splitShard(PROJECT, topic, "0");
      add(topic, "c");
      service.mock().topic(topic).reload("0", 1_500);
      service.inject(Faults.NONE);

      run.pollUntil(() -> words(run.rows()).endsWith("c"));
      assertThat(words(run.rows())).isEqualTo("abc");
    }
  }

  @Test
  void aThrottledReadIsCountedAsSuchAndKeepsItsCursor() throws Exception {
    String topic = topicOf("a");
    try (SourceRun run = stream(topic, "", null)) {
      expect(run, "a");
      service.inject(Faults.NONE.withThrottleRate(1));
      long before = service.mock().calls("GetRecords");
      run.pollUntil(() -> run.metric("CloudSourceThrottles") >= 3);

      // Seeks are among the former and not the latter; one read may be on its way.
      assertThat(service.mock().calls("GetRecords") - before)
          .isLessThanOrEqualTo(service.traffic().calls() + 1);
      assertThat(run.metric("CloudSourceRetries")).isZero();
    }
  }

  @Test
  void anIdleShardIsAskedAFewTimesASecond() throws Exception {
    try (SourceRun run = stream(topicOf(), "", null)) {
      service.inject(Faults.NONE);
      Instant start = Instant.now();
      run.pollUntil(() -> service.traffic().calls() >= 5);

      assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(500));
    }
  }

  @Test
  void aSubscriptionLearnsOfCheckpointsAndOfNothingElse() throws Exception {
    String topic = topicOf("a", "b");
    String id = service.sdk().createSubscription(PROJECT, topic, "").getSubId();
    try (SourceRun run = stream(topic, "subscription_id = " + id, null)) {
      expect(run, "ab");
      await().until(() -> offset(topic, id).getSequence() == 1);
      add(topic, "c");
      while (run.rows().size() < 3) {
        run.poll();
      }
    }

    assertThat(offset(topic, id))
        .extracting(SubscriptionOffset::getSequence, SubscriptionOffset::getTimestamp)
        .containsExactly(1L, service.records(topic).get(1).getSystemTime());
  }

  @Test
  void eachBatchFromASubscriptionGoesOnWhereTheLastEnded() throws Exception {
    String topic = topicOf("a", "b");
    String options =
        "start_mode = subscription, subscription_id = "
            + service.sdk().createSubscription(PROJECT, topic, "").getSubId();

    assertThat(words(read(topic, options))).isEqualTo("ab");
    add(topic, "c");
    service.sdk().splitShard(PROJECT, topic, "0");
    add(topic, "d");
    assertThat(words(read(topic, options))).isEqualTo("cd");
    assertThat(read(topic, options)).isEmpty();
  }

  @Test
  void aDryRunLeavesTheSubscriptionsRecordsForTheRealJob() throws Exception {
    String topic = topicOf("a", "b");
    String options = "start_mode = subscription, subscription_id = " + service.subscribe(topic);
    JobContext job = new JobContext().setJobMode(JobMode.BATCH);
    PipelineSource source =
        SourceRun.build(
            new DataHubSourceFactory(),
            Tables.with(service.sourceOptions(topic), options),
            JobMode.BATCH);
    source.setJobContext(job);
    var sink =
        SinkRun.build(
            new DataHubSinkFactory(),
            Tables.with(service.sinkOptions(topic + "_copy"), "sink_mode = dry_run"),
            Tables.LEDGER,
            job);

    try (SinkRun _ = new SinkRun(sink, 0, 1, List.of());
        SourceRun run = new SourceRun(source, 1, null)) {
      assertThat(words(run.toEnd())).isEqualTo("ab");
      run.checkpoint();
    }

    assertThat(words(read(topic, options))).isEqualTo("ab");
  }

  @Test
  void aCommitThatIsDeniedFailsTheJob() throws Exception {
    String topic = topicOf("a");
    String id = service.sdk().createSubscription(PROJECT, topic, "").getSubId();
    SourceRun run = stream(topic, "subscription_id = " + id, null);
    service.mock().deny("CommitOffset");

    assertThatThrownBy(run::toEnd).hasMessageContaining("dhs:CommitOffset");
    assertThatThrownBy(run::close).hasMessageContaining("dhs:CommitOffset");
  }
}
