package io.cloudconnectors.core.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.cloudconnectors.core.contract.Tables;
import io.cloudconnectors.core.report.Meters;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.junit.jupiter.api.Test;

class FetcherTest {
  /** Splits without end, of rows that claim 100 KB each. */
  private record Endless(AtomicInteger fetched) implements SourceTable, SourceSession {
    @Override
    public String name() {
      return "endless";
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
      return () -> {
        Run run = new Run();
        run.add(Tables.row(split.name()), 100_000);
        fetched.incrementAndGet();
        return run.end(new byte[1], Run.Next.YIELD);
      };
    }

    @Override
    public void close() {}
  }

  @Test
  void aSlowConsumerBoundsWhatIsFetchedAndEverySplitGetsItsTurn() throws InterruptedException {
    Endless table = new Endless(new AtomicInteger());
    try (Fetcher fetcher = new Fetcher(Map.of("t", table), 1_000, Meters.unwatched())) {
      table.splits(1).forEach(fetcher::start);
      await().until(() -> table.fetched().get() > 40);
      Thread.sleep(200);
      assertThat(table.fetched().get()).isLessThan(60);

      Set<String> seen = new HashSet<>();
      for (int runs = 0; runs < 2_000 && seen.size() < 50; runs++) {
        seen.add(fetcher.poll(TimeUnit.SECONDS.toNanos(10)).splitId());
      }
      assertThat(seen).hasSize(50);
    }
  }
}
