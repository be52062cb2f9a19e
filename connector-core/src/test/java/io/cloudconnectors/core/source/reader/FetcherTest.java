package io.cloudconnectors.core.source.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.failure.Backoff;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.report.BadRowPolicy;
import io.cloudconnectors.core.report.Meters;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.core.source.ValueLimits;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.junit.jupiter.api.Test;

class FetcherTest {
  /** Fifty splits without end. */
  private record Endless(Cursor cursor) implements SourceTable, SourceSession {
    @Override
    public String name() {
      return "endless";
    }

    @Override
    public ValueLimits limits() {
      return new ValueLimits(1000, ValueLimits.NANOSECONDS);
    }

    @Override
    public CatalogTable produced() {
      return Tables.LEDGER;
    }

    @Override
    public List<Split> splits(int parallelism) {
      return IntStream.range(0, 50)
          .mapToObj(i -> Split.of("s" + i, new byte[0]).withTable("t"))
          .toList();
    }

    @Override
    public SourceSession open() {
      return this;
    }

    @Override
    public Cursor cursor(Split split) {
      return cursor;
    }

    @Override
    public void close() {}
  }

  private static Fetcher fetcher(Endless table) {
    return new Fetcher(
        new ReadPlan(
            "test",
            Map.of("t", table),
            Map.of(),
            RetryPolicy.within(1_000, "read_timeout_ms").withBackoff(new Backoff(100, 100)),
            BadRowPolicy.FAIL),
        Meters.unwatched(),
        id -> new Tally());
  }

  private static RowBatch oneRow(RowBatch.Next next) {
    RowBatch batch = new RowBatch();
    batch.add(Tables.row(), 1);
    batch.requested();
    return batch.end(new byte[1], next);
  }

  private static void take(Fetcher fetcher, int batches) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    for (int taken = 0;
        taken < batches;
        taken += fetcher.poll(TimeUnit.MILLISECONDS.toNanos(20)) == null ? 0 : 1) {
      assertThat(System.nanoTime()).isLessThan(deadline);
    }
  }

  @Test
  void aThrottledReaderFetchesFewerSplitsAtOnceAndOutlastsItsTimeoutWhileItIsServed()
      throws InterruptedException {
    // The table serves one page in 100 ms, so that the last splits wait longer than their second.
    AtomicLong nextServedAt = new AtomicLong(System.nanoTime());
    AtomicInteger throttled = new AtomicInteger();
    Endless table =
        new Endless(_ -> {
          long due = nextServedAt.get();
          if (System.nanoTime() < due
              || !nextServedAt.compareAndSet(due, System.nanoTime() + 100_000_000)) {
            throttled.incrementAndGet();
            throw new ServiceFailure(ServiceFailure.Kind.THROTTLED, "slow down");
          }
          return oneRow(RowBatch.Next.END);
        });

    try (Fetcher fetcher = fetcher(table)) {
      table.splits(1).stream().limit(20).forEach(fetcher::start);
      take(fetcher, 20);
    }

    // Eight splits at once would be throttled about seven times for each page.
    assertThat(throttled).hasValueBetween(1, 70);
  }

  @Test
  void aCursorThatAwaitsItsServiceHoldsNoThreadButRunsOutOfTime() throws InterruptedException {
    CompletableFuture<Void> response = new CompletableFuture<>();
    AtomicInteger fetches = new AtomicInteger();
    Endless table =
        new Endless(_ ->
            switch (fetches.incrementAndGet()) {
              case 1 -> new RowBatch().awaiting(response);
              case 2 -> oneRow(RowBatch.Next.MORE);
              default -> new RowBatch().awaiting(new CompletableFuture<>());
            });

    try (Fetcher fetcher = fetcher(table)) {
      fetcher.start(table.splits(1).getFirst());
      assertThat(fetcher.poll(TimeUnit.MILLISECONDS.toNanos(200))).isNull();
      assertThat(fetches).hasValue(1);
      assertThat(Thread.getAllStackTraces().values().stream().flatMap(Stream::of))
          .noneMatch(frame -> frame.getClassName().contains("SplitFetch"));

      response.complete(null);
      take(fetcher, 1);

      assertThatThrownBy(() -> take(fetcher, 1))
          .hasMessageContainingAll("2 calls in a row sent nothing", "raise read_timeout_ms");
    }
  }

  @Test
  void noBatchEndsBetweenTheHalvesOfAnUpdate() throws InterruptedException {
    // An insert and then only updates, in pages of 300: every full run and page would end in one.
    AtomicInteger next = new AtomicInteger();
    Endless table =
        new Endless(_ -> {
          RowBatch run = new RowBatch();
          do {
            int n = next.getAndIncrement();
            run.add(
                Tables.row(
                    n == 0
                        ? RowKind.INSERT
                        : n % 2 == 1 ? RowKind.UPDATE_BEFORE : RowKind.UPDATE_AFTER,
                    n),
                1);
          } while (!run.isFull() && next.get() % 300 != 0);
          return run.end(new byte[1], RowBatch.Next.YIELD);
        });
    try (Fetcher fetcher = fetcher(table)) {
      fetcher.start(table.splits(1).get(0));
      for (int emitted = 0; emitted < 5_000; ) {
        List<SeaTunnelRow> rows = fetcher.poll(TimeUnit.SECONDS.toNanos(10)).batch().rows();
        assertThat(rows.get(0).getField(0)).isEqualTo(emitted);
        assertThat(rows.get(rows.size() - 1).getRowKind()).isEqualTo(RowKind.UPDATE_AFTER);
        emitted += rows.size();
      }
    }
  }

  @Test
  void aSlowConsumerBoundsWhatIsFetchedAndEverySplitGetsItsTurn() throws InterruptedException {
    AtomicInteger fetched = new AtomicInteger();
    Endless table =
        new Endless(_ -> {
          RowBatch run = new RowBatch();
          run.add(Tables.row(), 100_000);
          fetched.incrementAndGet();
          return run.end(new byte[1], RowBatch.Next.YIELD);
        });
    try (Fetcher fetcher = fetcher(table)) {
      table.splits(1).forEach(fetcher::start);
      await().until(() -> fetched.get() > 40);
      Thread.sleep(200);
      assertThat(fetched.get()).isLessThan(60);

      Set<String> seen = new HashSet<>();
      for (int runs = 0; runs < 2_000 && seen.size() < 50; runs++) {
        seen.add(fetcher.poll(TimeUnit.SECONDS.toNanos(10)).splitId());
      }
      assertThat(seen).hasSize(50);
    }
  }

  @Test
  void splitsWithHugeRowsAreFetchedOneByOne() throws InterruptedException {
    AtomicInteger fetching = new AtomicInteger();
    List<Integer> atOnce = new CopyOnWriteArrayList<>();
    Endless table =
        new Endless(batch -> {
          atOnce.add(fetching.incrementAndGet());
          RetryPolicy.pause(TimeUnit.MILLISECONDS.toNanos(20));
          fetching.decrementAndGet();
          batch.add(Tables.row(), 10 << 20);
          return batch.end(new byte[1], RowBatch.Next.MORE);
        });
    try (Fetcher fetcher = fetcher(table)) {
      table.splits(1).forEach(fetcher::start);
      take(fetcher, 25);
    }
    assertThat(atOnce.subList(15, 25)).containsOnly(1);
  }
}
