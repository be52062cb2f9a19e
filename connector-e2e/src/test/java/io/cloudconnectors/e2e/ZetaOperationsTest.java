package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.e2e.Cluster.Submitted;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a long-lived Zeta worker sees of our jobs. */
@Tag("all-engines")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@ExtendWith(Lab.class)
class ZetaOperationsTest {
  /** A thread that runs code from our jars, or idles in one of their pools. */
  private static final Pattern OURS =
      Pattern.compile(
          "(?i)^\"(cloud-connector|grpc|okhttp|okio|gax|idle-connection|sdk-)|io\\.cloudconnectors\\.");

  private static Home home;
  private static ZetaCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    home = Lab.home(Engine.ZETA_2_3_8);
    cluster = (ZetaCluster) Cluster.start(home, Map.of(), 1);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void servicesThatAreDownForNinetySecondsCostNoRowAndNoRestart() throws Exception {
    Workload workload = new Workload(home.engine(), 3000);
    Workload lateWorkload = new Workload(home.engine(), 200);
    Job once = workload.job().env("job.retry.times", 0).env("read_limit.rows_per_second", 300);
    Submitted job = cluster.submit(home.save(once));
    // Sources would otherwise have fetched all their rows before the outage.
    Lab.inject(Faults.NONE.withStalled(true));
    awaitCalls(job);

    Lab.inject(Faults.NONE.withDown(true));
    // This job meets the outage in its control calls.
    Running late = home.start(lateWorkload.job().env("job.retry.times", 0));
    Thread.sleep(90_000);
    Lab.inject(Faults.NONE);

    job.client().finish().orThrow();
    workload.assertWritten();
    workload.assertReadOnce();
    late.finish().orThrow();
    lateWorkload.assertWritten();
    lateWorkload.assertReadOnce();
  }

  @Test
  void aJobThatIsCancelledWhileServicesHangLeavesNoThreadOrConnection() throws Exception {
    Workload workload = new Workload(home.engine(), 9000);
    Job endless =
        workload
            .job()
            .env("job.mode", "STREAMING")
            .env("checkpoint.interval", 1000)
            .env("read_limit.rows_per_second", 100);
    Submitted job = cluster.submit(home.save(endless));
    cluster.awaitCheckpoint(job);
    Lab.inject(Faults.NONE.withStalled(true));
    awaitCalls(job);
    assertThat(ourThreads()).isNotEmpty();
    assertThat(connections()).isPositive();

    cluster.cancel(job);

    // Rows that a sink kept sending until its timeout could overwrite those of the job's next run.
    assertThat(cluster.worker().log()).doesNotContain("write_timeout_ms");

    await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofSeconds(2))
        .untilAsserted(() -> {
          assertThat(ourThreads()).isEmpty();
          assertThat(connections()).isZero();
        });
  }

  @Test
  void theMetricsCommandShowsOurCounters() throws Exception {
    Workload workload = new Workload(home.engine(), 1000);
    Lab.inject(Faults.rough(31).withThrottleRate(0.3).withErrorRate(0.1));
    Submitted job = cluster.submit(home.save(workload.job()));
    job.client().finish().orThrow();

    String metrics = cluster.metrics(job);

    assertThat(sum(metrics, "CloudSourceRows")).isEqualTo(3 * 1000 + 500);
    for (String side : List.of("CloudSource", "CloudSink")) {
      for (String counter : List.of("Rows", "Bytes", "Requests", "Throttles", "Retries")) {
        assertThat(sum(metrics, side + counter)).as(side + counter).isPositive();
      }
    }
  }

  @Test
  void twoHundredTablesShareThreadsConnectionsAndBuffers() throws Exception {
    List<String> tables = IntStream.range(0, 67).mapToObj(n -> Lab.newTable("shop")).toList();
    Job job = new Job().env("read_limit.rows_per_second", 100);
    for (Service service : Service.values()) {
      for (String table : tables) {
        Lab.SERVICES.get(service).createLedger(table);
        Lab.SERVICES.get(service).load(table, Ledgers.of(5));
      }
      job.flow(
          Lab.sources(service, tables),
          Lab.sink(service, "${table}_out").with("max_in_flight_requests", 8));
    }
    long idleHeap = liveHeap();
    Submitted running = cluster.submit(home.save(job));
    Lab.inject(Faults.NONE.withStalled(true));
    awaitCalls(running);

    List<Integer> threads = new ArrayList<>(List.of(ourThreads().size()));
    List<Integer> connections = new ArrayList<>(List.of(connections()));
    List<Long> heap = new ArrayList<>(List.of(liveHeap() - idleHeap));
    Lab.inject(Faults.NONE);
    while (running.client().isAlive()) {
      threads.add(ourThreads().size());
      connections.add(connections());
      heap.add(liveHeap() - idleHeap);
      Thread.sleep(2000);
    }

    running.client().finish().orThrow();
    // A thread or a connection for each table of any one source or sink would pass these bounds.
    assertThat(threads).allMatch(count -> count < 110);
    assertThat(connections).allMatch(count -> count < 90);
    assertThat(heap).allMatch(bytes -> bytes < 32 << 20);
    for (Service service : Service.values()) {
      tables.forEach(table -> Ledgers.assertHolds(service, table + "_out", Ledgers.of(5)));
    }
  }

  /** Until several calls are open at each service. */
  private static void awaitCalls(Submitted job) {
    for (Service service : Service.values()) {
      Lab.eventually(
          job.client(),
          () -> assertThat(Lab.SERVICES.get(service).traffic().calls()).isGreaterThan(2));
    }
  }

  private static int connections() {
    return Stream.of(Service.values())
        .mapToInt(service -> Lab.SERVICES.get(service).traffic().connections())
        .sum();
  }

  private static List<String> ourThreads() throws IOException {
    String dump = cluster.worker().diagnose("Thread.print");
    assertThat(dump).contains("Full thread dump");
    return Stream.of(dump.split("\\R\\R")).filter(thread -> OURS.matcher(thread).find()).toList();
  }

  private static long liveHeap() throws IOException {
    Matcher total =
        Pattern.compile("Total\\s+\\d+\\s+(\\d+)")
            .matcher(cluster.worker().diagnose("GC.class_histogram"));
    assertThat(total.find()).isTrue();
    return Long.parseLong(total.group(1));
  }

  /** Zeta lists a counter's value in each task. */
  private static long sum(String metrics, String counter) throws IOException {
    String json = metrics.substring(metrics.indexOf("{\n"));
    return new ObjectMapper()
        .readTree(json).path(counter).findValues("value").stream()
            .mapToLong(JsonNode::asLong)
            .sum();
  }
}
