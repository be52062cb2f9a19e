package io.cloudconnectors.dynamodb.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.contract.SourceRun;
import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.source.runtime.PipelineSource;
import io.cloudconnectors.dynamodb.standin.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.seatunnel.common.constants.JobMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stream calls are billed, and all consumers of a stream share its limits. */
class StreamCostTest extends StreamedTableTest {
  private static final String LATEST = STREAM + ", start_mode = latest";

  private final Map<String, Integer> calls = new ConcurrentHashMap<>();
  private final AtomicInteger recordsServed = new AtomicInteger();

  @BeforeEach
  void countCalls() {
    calls.clear();
    recordsServed.set(0);
    service.intercept((operation, request, real) -> {
      Reply reply = real.call();
      calls.merge(operation, 1, Integer::sum);
      recordsServed.addAndGet(reply.body().path("Records").size());
      return reply;
    });
  }

  @ParameterizedTest
  @CsvSource({"'', 250", "poll_interval_ms = 1000, 1000"})
  void aBusyShardIsAskedOnceAnInterval(String option, int millis) throws Exception {
    stream = service.enableStream(table, IMAGES, Duration.ZERO);
    Instant start = Instant.now();
    try (SourceRun run = start(STREAM + "\n" + option, null)) {
      ExecutorService writer = Executors.newSingleThreadExecutor();
      try (writer) {
        writer.execute(() -> IntStream.range(0, 300).forEach(i -> put("k" + i, 1)));
        next(run, 300);
      }
    }

    long intervals = Duration.between(start, Instant.now()).toMillis() / millis + 1;
    assertThat((long) calls.get("GetRecords"))
        .isLessThanOrEqualTo(intervals * stream.shardIds().size());
  }

  @Test
  void aBacklogIsReadWithoutPauses() throws Exception {
    service.load(table, Tables.ledgerRows(2_500));

    try (SourceRun run = start(STREAM + ", poll_interval_ms = 600000", null)) {
      assertThat(next(run, 2_500)).hasSize(2_500);
    }
  }

  @Test
  void shardsAreListedEverMoreRarelyButAgainWhenOneEnds() throws Exception {
    try (SourceRun run = start(STREAM, null)) {
      calls.clear();
      Instant start = Instant.now();
      run.pollUntil(() -> Duration.between(start, Instant.now()).toSeconds() >= 6);
      assertThat(calls.get("DescribeStream")).isLessThanOrEqualTo(4);

      stream.rollOver();
      put("a", 1);
      assertThat(next(run, 1)).containsExactly("+I1");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void latestReadsNoOldRecordUnlessItsIteratorsHaveExpired(boolean expired) throws Exception {
    stream.backdate(Duration.ofHours(1));
    service.load(table, Tables.ledgerRows(50));
    stream.backdate(Duration.ZERO);
    PipelineSource source = build(LATEST, JobMode.STREAMING);
    put("a", 1);
    if (expired) {
      stream.expireIterators();
    }

    try (SourceRun run = new SourceRun(source, 1, null)) {
      put("a", 2);
      assertThat(next(run, 3)).containsExactly("+I1", "-U1", "+U2");
    }
    assertThat(recordsServed.get() > 2).isEqualTo(expired);
  }

  @Test
  void aChangeThatIsStampedMinutesBeforeTheSnapshotIsStillGiven() throws Exception {
    put("a", 1);
    stream = service.enableStream(table, IMAGES, Duration.ofHours(2));
    stream.backdate(Duration.ofMinutes(4));
    delete("a");

    try (SourceRun run = start(BOTH, null)) {
      assertThat(next(run, 1)).containsExactly("-D1");
    }
  }
}
