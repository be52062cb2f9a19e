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

  @Test
  void noRunEndsBetweenTheHalvesOfAnUpdate() throws InterruptedException {
    // An insert and then only updates, in pages of 300: every full run and page would end in one.
    AtomicInteger next = new AtomicInteger();
    Endless table =
        new Endless(() -> {
          Run run = new Run();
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
          return run.end(new byte[1], Run.Next.YIELD);
        });
    try (Fetcher fetcher = new Fetcher(Map.of("t", table), 1_000, Meters.unwatched())) {
      fetcher.start(table.splits(1).get(0));
      for (int emitted = 0; emitted < 5_000; ) {
        List<SeaTunnelRow> rows = fetcher.poll(TimeUnit.SECONDS.toNanos(10)).run().rows();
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
        new Endless(() -> {
          Run run = new Run();
          run.add(Tables.row(), 100_000);
          fetched.incrementAndGet();
          return run.end(new byte[1], Run.Next.YIELD);
        });
    try (Fetcher fetcher = new Fetcher(Map.of("t", table), 1_000, Meters.unwatched())) {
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
}
