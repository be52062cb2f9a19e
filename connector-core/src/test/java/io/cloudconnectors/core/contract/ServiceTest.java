package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.cloudconnectors.core.standin.Faults;
import io.cloudconnectors.core.standin.LedgerRow;
import io.cloudconnectors.core.standin.StandIn;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** A test class with a stand-in of its own. Every test must leave no thread and no connection. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ServiceTest<S extends StandIn> {
  protected S service;
  private int tables;

  protected abstract S startService() throws Exception;

  @BeforeAll
  void start() throws Exception {
    service = startService();
  }

  @AfterAll
  void stop() {
    service.close();
  }

  @AfterEach
  void leavesNothingBehind() {
    try {
      // Before the faults end, so that a stalled call cannot be saved by its reply.
      await()
          .pollDelay(Duration.ZERO)
          .atMost(Duration.ofSeconds(15))
          .untilAsserted(() -> assertThat(connectorThreads()).isEmpty());
    } finally {
      service.inject(Faults.NONE);
    }
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(15))
        .untilAsserted(() -> assertThat(service.traffic().connections()).isZero());
  }

  protected static List<String> connectorThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith(DaemonThreads.PREFIX))
        .toList();
  }

  /** Takes the service down for longer than the vendors' clients try by themselves. */
  protected void beginShortOutage() {
    service.inject(Faults.NONE.withDown(true));
    CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS)
        .execute(() -> service.inject(Faults.NONE));
  }

  /** A name that no table has yet. */
  protected String newName() {
    return "table_" + ++tables;
  }

  protected String newLedger(List<LedgerRow> rows) {
    String table = newName();
    service.createLedger(table);
    if (!rows.isEmpty()) {
      service.load(table, rows);
    }
    return table;
  }

  protected String newLedger() {
    return newLedger(List.of());
  }
}
