package io.cloudconnectors.core.sink.buffer;

import static io.cloudconnectors.core.sink.buffer.SimulatedTable.MILLI;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.THROTTLED;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.answer;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.sink.Batch;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an {@link TableBuffer} gets through to tables that throttle, in simulated time. */
class ThrottlingTest {
  private static final BatchLimits SMALL = BatchLimits.builder().entries(25).bytes(1 << 20).build();
  private static final BatchLimits LARGE = SMALL.toBuilder().entries(5_000).build();

  private static void write(SimulatedTable table, int rows) {
    IntStream.range(0, rows).forEach(key -> table.write(entry(key, key, true)));
  }

  /** The rate at which so many rows are stored, from now on. */
  private static double rowsPerSecond(SimulatedTable table, int rows) {
    long start = table.now;
    write(table, rows);
    table.drain();
    return rows / ((table.now - start) / 1e9);
  }

  /** A token bucket that holds so many seconds' rows, and takes part of a batch. */
  private static AtomicInteger limit(SimulatedTable table, double rowsPerSecond, int seconds) {
    double most = seconds * rowsPerSecond;
    double[] tokens = {most, 0};
    AtomicInteger throttled = new AtomicInteger();
    table.service =
        batch -> {
          tokens[0] = Math.min(most, tokens[0] + (table.now - tokens[1]) * rowsPerSecond / 1e9);
          tokens[1] = table.now;
          throttled.addAndGet(tokens[0] < batch.entries().size() ? 1 : 0);
          int taken = (int) Math.min(batch.entries().size(), tokens[0]);
          tokens[0] -= taken;
          answer(batch, i -> i < taken, THROTTLED);
        };
    return throttled;
  }

  /** DynamoDB lets an idle table save five minutes of its capacity. */
  @ParameterizedTest
  @ValueSource(doubles = {0.1, 1, 5, 25, 50})
  void aSmallTableTakesEveryRowAfterItsBurst(double rowsPerSecond) {
    SimulatedTable table = new SimulatedTable(SMALL);
    limit(table, rowsPerSecond, 300);
    assertThat(rowsPerSecond(table, (int) (1_500 * rowsPerSecond))).isGreaterThan(rowsPerSecond);
  }

  @ParameterizedTest
  @ValueSource(ints = {25, 50, 100, 200, 1_000})
  void aCheckpointAtTheEndOfABurstWaitsLittle(int rowsPerSecond) {
    SimulatedTable table = new SimulatedTable(SMALL);
    AtomicInteger throttled = limit(table, rowsPerSecond, 300);
    long burstEnd = 0;
    for (int key = 0; throttled.get() == 0; key++) {
      burstEnd = table.now;
      table.write(entry(key, key, true));
    }
    table.drain();
    assertThat((table.now - burstEnd) / MILLI).isLessThan(30_000);
  }

  @Test
  void aRowThatIsNeverTakenFailsOnceNoOtherHasBeenForTenTimeouts() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service =
        batch -> {
          assertThat(table.now / MILLI).as("the time of an attempt").isLessThan(2_000_000);
          answer(batch, i -> !batch.entries().get(i).key().equals(0), THROTTLED);
        };
    write(table, 10_000);
    long lastWrite = table.now;

    assertThatThrownBy(table::drain).hasMessageContaining("key 0, not stored within 120000 ms");
    assertThat((table.now - lastWrite) / MILLI).isBetween(1_190_000L, 1_205_000L);
  }

  @ParameterizedTest
  @CsvSource({"100, 10", "1000, 10", "5000, 10", "40000, 10", "5000, 50", "40000, 50", "5000, 1"})
  void aFixedCapacityIsNearlyFilledWithLittleThrottling(int rowsPerSecond, int latencyMillis) {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.latency = () -> latencyMillis * MILLI;
    AtomicInteger throttled = limit(table, rowsPerSecond, 1);
    int rows = Math.max(50_000, 30 * rowsPerSecond);
    write(table, rows);
    long lastWrite = table.now;
    table.drain();

    assertThat(rows / (table.now / 1e9)).isGreaterThan(0.9 * rowsPerSecond);
    assertThat((double) throttled.get() / table.sent.size()).isLessThan(0.05);
    assertThat((table.now - lastWrite) / MILLI).as("a checkpoint's drain").isLessThan(5_000);
  }

  /**
   * The same with requests as large as Bigtable's, each taken whole while any allowance is left.
   */
  @ParameterizedTest
  @CsvSource({"2000, 1", "2000, 16", "20000, 1", "20000, 16", "500, 1"})
  void largeRequestsShrinkToSuitAFixedCapacity(int rowsPerSecond, int shards) {
    SimulatedTable table = new SimulatedTable(LARGE.toBuilder().entries(5_000 / shards).build());
    table.destinations = entry -> (Integer) entry.key() % shards;
    double[] tokens = {rowsPerSecond, 0};
    AtomicInteger throttled = new AtomicInteger();
    table.service =
        batch -> {
          tokens[0] =
              Math.min(rowsPerSecond, tokens[0] + (table.now - tokens[1]) * rowsPerSecond / 1e9);
          tokens[1] = table.now;
          boolean taken = tokens[0] > 0;
          tokens[0] -= taken ? batch.entries().size() : 0;
          throttled.addAndGet(taken ? 0 : 1);
          answer(batch, i -> taken, THROTTLED);
        };
    int rows = Math.max(150_000, 40 * rowsPerSecond);
    write(table, rows);
    long lastWrite = table.now;
    table.drain();
    assertThat(rows / (1 + table.now / 1e9)).isGreaterThan(0.9 * rowsPerSecond);
    assertThat((double) throttled.get() / table.sent.size()).isLessThan(0.05);
    assertThat((table.now - lastWrite) / MILLI).as("a checkpoint's drain").isLessThan(3_000);
  }

  @ParameterizedTest
  @CsvSource({"0.2, 0", "0.03, 0", "0, 0.1", "0.05, 0.1"})
  void throttlingThatNoPaceWouldEndDoesNotStopTheWriter(double ofRequests, double ofEntries) {
    Random random = new Random(1);
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service =
        batch -> {
          double share = random.nextDouble() < ofRequests ? 1 : ofEntries;
          answer(batch, i -> random.nextDouble() >= share, THROTTLED);
        };
    // A trickle first, on which any capacity that is measured is tiny.
    for (int key = 0; key < 100; key++) {
      table.write(entry(key, key, true));
      while (key % 10 == 9 && !table.isIdle()) {
        table.step();
      }
    }
    write(table, 100_000);
    table.drain();
    assertThat(100_000 / (table.now / 1e9)).isGreaterThan(1_000);
  }

  @ParameterizedTest
  @CsvSource({"0.03, 10", "0.2, 10", "0.2, 50"})
  void refusalsThatAreNotAboutSizeLeaveRequestsLarge(double share, int latencyMillis) {
    Random random = new Random(1);
    SimulatedTable table = new SimulatedTable(LARGE);
    table.latency = () -> latencyMillis * MILLI;
    table.service =
        batch -> {
          boolean taken = random.nextDouble() >= share;
          answer(batch, i -> taken, THROTTLED);
        };
    assertThat(rowsPerSecond(table, 2_000_000)).isGreaterThan(30_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7, 8, 9, 10})
  void aThrottledTrickleDoesNotHoldBackTheRowsThatFollow(int trickle) {
    SimulatedTable table = new SimulatedTable(LARGE);
    table.service = batch -> answer(batch, i -> i == 0, THROTTLED);
    write(table, trickle);
    table.drain();

    table.service = Batch::allStored;

    assertThat(rowsPerSecond(table, 200_000)).isGreaterThan(500_000);
  }

  @Test
  void aLargeRowOnAHotKeyDoesNotHoldBackTheOthers() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service =
        batch -> answer(batch, i -> !"hot".equals(batch.entries().get(i).key()), THROTTLED);
    table.write(new Entry("hot", new byte[20_000], 1, true));
    while (table.now < 5_000 * MILLI) {
      table.step();
    }

    long start = table.now;
    write(table, 10_000);

    assertThat((table.now - start) / MILLI).isLessThan(2_000);
  }

  /**
   * The table takes a row whenever it is not in debt, so a row of 400 units keeps it busy for long.
   */
  @ParameterizedTest
  @CsvSource({"40, 5", "400, 1"})
  void fourTasksThatShareASmallTableAllGetTheirRowsStored(int unitsPerRow, int unitsPerSecond) {
    TableActivity activity = new TableActivity();
    long[] paidOffAt = {0};
    AtomicInteger stored = new AtomicInteger();
    List<SimulatedTable> tasks = new ArrayList<>();
    for (int task = 0; task < 4; task++) {
      SimulatedTable table =
          new SimulatedTable(SMALL, WriteLimits.none(), SimulatedTable.RETRIES, activity);
      table.service =
          batch ->
              answer(
                  batch,
                  i -> {
                    if (table.now < paidOffAt[0]) {
                      return false;
                    }
                    paidOffAt[0] = table.now + 1_000 * MILLI * unitsPerRow / unitsPerSecond;
                    return stored.incrementAndGet() > 0;
                  },
                  THROTTLED);
      for (int key = 0; key < 20; key++) {
        table.buffer.add(
            new PendingEntry(new Entry(key, new byte[unitsPerRow << 10], unitsPerRow, true), null),
            0);
      }
      tasks.add(table);
    }

    while (!tasks.isEmpty()) {
      Collections.min(tasks, Comparator.comparingLong(SimulatedTable::nextEventAt)).step();
      tasks.removeIf(SimulatedTable::isIdle);
    }

    assertThat(stored).hasValue(80);
  }
}
