package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Zeta loads a connector's classes anew for each job, and they must all go when it ends. */
@Tag("all-engines")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@ExtendWith(Lab.class)
class LongLivedClusterTest {
  private static final int WARM_UP = 3;
  private static final int JOBS = Integer.getInteger("jobs", 10);

  /** What a JVM holds after a full collection. */
  private record Footprint(long metaspaceKilobytes, long threads, long ourClassLoaders) {
    static Footprint of(Running jvm) throws IOException {
      jvm.diagnose("GC.run");
      Matcher used =
          Pattern.compile("Metaspace\\s+used (\\d+)K").matcher(jvm.diagnose("VM.metaspace"));
      assertThat(used.find()).isTrue();
      return new Footprint(
          Long.parseLong(used.group(1)),
          jvm.diagnose("Thread.print")
              .lines()
              .filter(line ->
                  line.matches("\".*") && !line.matches("\"(hz\\.|BlockingWorker|st-|seatunnel).*"))
              .count(),
          jvm.diagnose("VM.classloader_stats")
              .lines()
              .filter(line -> line.contains("SeaTunnelChildFirstClassLoader"))
              .count());
    }
  }

  @Test
  void jobsOfEveryConnectorLeaveNoClassesAndNoThreadsBehind() throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    Job job = new Job();
    for (Service service : Service.values()) {
      job.flow(
          Lab.source(service, Lab.newLedger(service, "one", Ledgers.of(1))),
          Lab.sink(service, Lab.newLedger(service, "again", List.of())));
    }
    Path file = home.save(job);
    try (ZetaCluster cluster = (ZetaCluster) Cluster.start(home, Map.of(), 1)) {
      List<Running> nodes = List.of(cluster.master(), cluster.worker());
      cluster.repeat(file, WARM_UP);
      List<Footprint> before = List.of(Footprint.of(nodes.get(0)), Footprint.of(nodes.get(1)));

      cluster.repeat(file, JOBS);

      for (int i = 0; i < nodes.size(); i++) {
        Running node = nodes.get(i);
        Footprint warm = before.get(i);
        await()
            .atMost(Duration.ofSeconds(90))
            .pollInterval(Duration.ofSeconds(5))
            .untilAsserted(() -> {
              Footprint now = Footprint.of(node);
              System.out.println("After " + JOBS + " more jobs, " + warm + " became " + now);
              assertThat(now.ourClassLoaders()).isLessThanOrEqualTo(1);
              assertThat(now.metaspaceKilobytes()).isLessThan(warm.metaspaceKilobytes() + 10_000);
              assertThat(now.threads()).isLessThan(warm.threads() + 10);
            });
      }
    }
  }
}
