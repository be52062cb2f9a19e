package io.cloudconnectors.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.contract.Prerequisite;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.e2e.Job.Block;
import io.cloudconnectors.testkit.Recording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The services and homes that all engine tests share. Their processes end with this one. */
final class Lab implements AfterEachCallback {
  static final String ENGINES = "io.cloudconnectors.e2e.Lab#engines";
  static final LocalServices SERVICES = start();

  private static final Map<Engine, Home> HOMES = new EnumMap<>(Engine.class);
  private static final AtomicInteger TABLES = new AtomicInteger();

  private static LocalServices start() {
    try {
      return Boolean.getBoolean("containers")
          ? new LocalServices(Containers::setUp)
          : new LocalServices();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For jobs with several tables or SeaTunnel's own connectors, which need Zeta. */
  static List<Engine> engines() {
    return Boolean.getBoolean("all.engines")
        ? Stream.of(Engine.values()).filter(Engine::isZeta).toList()
        : List.of(Engine.ZETA_2_3_8, Engine.ZETA_2_3_13);
  }

  /** A home with every connector's jar in it. */
  static Home home(Engine engine) throws IOException {
    if (!HOMES.containsKey(engine)) {
      int java = engine.javaVersion();
      Jdk jdk =
          Prerequisite.require(Jdk.find(java), "for " + engine + ", " + Jdk.howToInstall(java));
      HOMES.put(
          engine,
          jdk.equals(Jdk.CURRENT)
              ? Home.assemble(engine, Plugin.all())
              : Home.asShipped(engine, Plugin.all(), jdk));
    }
    return HOMES.get(engine);
  }

  /** A table's name that no other test has. */
  static String newTable(String stem) {
    return stem + TABLES.incrementAndGet();
  }

  static Recording newRecording() throws IOException {
    return new Recording(Project.scratch("read"));
  }

  /** Makes every service misbehave. */
  static void inject(Faults faults) {
    for (Service service : Service.values()) {
      SERVICES.get(service).inject(faults);
    }
  }

  static Block source(Service service, String table) {
    return new Block(service.plugin(), SERVICES.get(service).sourceOptions(table));
  }

  /** One source of several ledger tables. */
  static Block sources(Service service, List<String> tables) {
    return source(service, tables.get(0))
        .with("tables_configs", tables.stream().map(SERVICES.get(service)::sourceOptions).toList());
  }

  /**
   * The stand-ins apply no call late unless they are asked to, so keys need hardly wait for that.
   */
  static Block sink(Service service, String table) {
    return new Block(service.plugin(), SERVICES.get(service).sinkOptions(table))
        .with("late_write_ms", 50);
  }

  /** A new ledger table that holds these rows. */
  static String newLedger(Service service, String stem, List<LedgerRow> rows) {
    String table = newTable(stem);
    SERVICES.get(service).createLedger(table);
    SERVICES.get(service).load(table, rows);
    return table;
  }

  /** Lets Zeta keep trying until a new worker is there. */
  static Job restartable(Job job) {
    return job.env("job.retry.times", 100).env("job.retry.interval.seconds", 2);
  }

  /** Runs a test again if, and only if, Zeta's own failover has hung. */
  static void despiteLostTasks(ThrowingRunnable test) throws Throwable {
    for (int attempt = 1; ; attempt++) {
      try {
        test.run();
        return;
      } catch (ZetaCluster.LostTask lost) {
        if (attempt == 3) {
          throw lost;
        }
      }
    }
  }

  /** Waits for a check to pass, but not for a job that has ended. */
  static void eventually(Running client, ThrowingRunnable check) {
    await()
        .atMost(Duration.ofMinutes(3))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .failFast(() -> assertThat(client.isAlive() ? null : client.finish()).isNull())
        .untilAsserted(check);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    inject(Faults.NONE);
  }
}
