package io.cloudconnectors.core.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.engine.ZetaQueues;
import io.cloudconnectors.core.source.RowBatch;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BacklogTest {
  private static final long MILLI = 1_000_000;

  /** The most rows that ever waited, and how many the sink took. */
  private record Result(int mostQueued, double taken) {}

  /** Runs five seconds in which the reader looks at the queue once in each millisecond. */
  private static Result simulate(int sinkRowsPerSecond, int rowBytes) {
    Backlog backlog = new Backlog();
    double queued = 0;
    double taken = 0;
    int most = 0;
    for (long now = 0; now < 5000 * MILLI; now += MILLI) {
      while (queued < ZetaQueues.CAPACITY && backlog.hasRoom((int) Math.ceil(queued), now)) {
        int rows =
            Math.clamp(
                (512 << 10) / rowBytes, 1, Math.min(RowBatch.MAX_ROWS, backlog.mostRows(now)));
        backlog.add(rows, (long) rows * rowBytes, now);
        queued += rows;
      }
      most = Math.max(most, (int) queued);
      double step = Math.min(queued, sinkRowsPerSecond / 1000.0);
      queued -= step;
      taken += step;
    }
    return new Result(most, taken);
  }

  @Property(seed = "1", tries = 100)
  void theSinkNeverStarvesAndTheQueueStaysShortAndSmall(
      @ForAll @IntRange(min = 1, max = 500_000) int rate,
      @ForAll @IntRange(min = 100, max = 10 << 20) int rowBytes) {
    Result result = simulate(rate, rowBytes);

    assertThat(result.mostQueued()).isLessThanOrEqualTo(32 + rate / 20);
    assertThat((long) result.mostQueued() * rowBytes).isLessThanOrEqualTo((17L << 20) + rowBytes);
    if ((long) rate * rowBytes < 1L << 30) {
      assertThat(result.taken()).isGreaterThan(0.98 * 5 * rate);
    }
  }
}
