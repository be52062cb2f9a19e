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
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Zeta loads a connector's classes anew for each job, and they must all go when it ends. */
@Tag("all-engines")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@ExtendWith(Lab.class)
class LongLivedClusterTest {
  private static final int WARM_UP = 2;
  private static final int JOBS = Integer.getInteger("jobs", 5);

  /** What a JVM holds after a full collection. */
  private record Footprint(long metaspaceKilobytes, long threads, long jobClassLoaders) {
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

  @ParameterizedTest
  @EnumSource
  void jobsLeaveNoClassesAndNoThreadsBehind(Service service) throws Exception {
    Home home = Lab.home(Engine.ZETA_2_3_8);
    Path job =
        home.save(
            new Job()
                .flow(
                    Lab.source(service, Lab.newLedger(service, "one", Ledgers.of(1))),
                    Lab.sink(service, Lab.newLedger(service, "again", List.of()))));
    try (ZetaCluster cluster = (ZetaCluster) Cluster.start(home, Map.of(), 1)) {
      cluster.repeat(job, WARM_UP);
      Map<Running, Footprint> warm =
          Map.of(
              cluster.master(),
              Footprint.of(cluster.master()),
              cluster.worker(),
              Footprint.of(cluster.worker()));

      cluster.repeat(job, JOBS);

      warm.forEach((node, before) ->
          await()
              .atMost(Duration.ofSeconds(15))
              .pollDelay(Duration.ZERO)
              .pollInterval(Duration.ofSeconds(3))
              .untilAsserted(() -> {
                Footprint now = Footprint.of(node);
                System.out.println(
                    service + ": after " + JOBS + " more jobs, " + before + " became " + now);
                assertThat(now.jobClassLoaders()).isZero();
                assertThat(now.metaspaceKilobytes())
                    .isLessThan(before.metaspaceKilobytes() + 10_000);
                assertThat(now.threads()).isLessThan(before.threads() + 10);
              }));
    }
  }
}
