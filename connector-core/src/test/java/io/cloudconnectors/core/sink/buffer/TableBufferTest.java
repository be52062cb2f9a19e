package io.cloudconnectors.core.sink.buffer;

import static io.cloudconnectors.core.sink.buffer.SimulatedTable.MILLI;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.THROTTLED;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.answer;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.entry;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.versionOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.failure.TableActivity;
import io.cloudconnectors.core.sink.BatchLimits;
import io.cloudconnectors.core.sink.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TableBufferTest {
  private static final BatchLimits SMALL = BatchLimits.builder().entries(25).bytes(1 << 20).build();
  private static final ServiceFailure BAD = new ServiceFailure(ServiceFailure.Kind.BAD_ROW, "bad");
  private static final List<ServiceFailure> PASSING =
      List.of(THROTTLED, new ServiceFailure(ServiceFailure.Kind.TRANSIENT, "moved"));

  private static SimulatedTable withThreeRetries() {
    return new SimulatedTable(
        SMALL,
        WriteLimits.none(),
        SimulatedTable.RETRIES.limitedTo(3, "max_retries"),
        new TableActivity());
  }

  @Property(seed = "1", tries = 200)
  void eachKeyEndsAtItsNewestAndNoLimitIsExceeded(
      @ForAll long seed,
      @ForAll boolean runs,
      @ForAll boolean superseding,
      @ForAll @IntRange(min = 1, max = 60) int keys,
      @ForAll @IntRange(min = 1, max = 12) int most) {
    Random random = new Random(seed);
    SimulatedTable table =
        new SimulatedTable(
            BatchLimits.builder().entries(most).bytes(1_000).mutations(8).runs(runs).build());
    Map<Object, Integer> stored = new HashMap<>();
    Set<Integer> everStored = new HashSet<>();
    table.latency = () -> random.nextInt(50) * MILLI;
    table.destinations = entry -> random.nextInt(3);
    table.service =
        batch -> {
          assertThat(batch.entries()).hasSizeBetween(1, Math.min(most, 8));
          if (!runs) {
            assertThat(batch.entries()).extracting(Entry::key).doesNotHaveDuplicates();
          }
          for (int i = 0; i < batch.entries().size(); i++) {
            boolean fails = random.nextInt(5) == 0;
            if (fails) {
              batch.failed(i, PASSING.get(random.nextInt(2)));
            } else {
              batch.stored(i);
              stored.put(batch.entries().get(i).key(), versionOf(batch.entries().get(i)));
              everStored.add(versionOf(batch.entries().get(i)));
            }
          }
        };

    Map<Object, Integer> written = new HashMap<>();
    for (int version = 0; version < 300; version++) {
      int key = random.nextInt(keys);
      table.write(entry(key, version, superseding && random.nextBoolean()));
      written.put(key, version);
      if (random.nextInt(4) == 0 && !table.isIdle()) {
        table.step();
      }
    }
    table.drain();

    assertThat(stored).isEqualTo(written);
    if (!superseding) {
      assertThat(everStored).hasSize(300);
    }
  }

  @Test
  void anUnprocessedEntryGivesWayToTheNewerOneThatWaits() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service = batch -> answer(batch, i -> table.sent.size() > 1, THROTTLED);
    table.write(entry("key", 1, true));
    table.buffer.beginFlush();
    while (table.sent.isEmpty()) {
      table.write(entry("other", 0, true));
    }
    table.write(entry("key", 2, true));
    table.drain();
    assertThat(table.sent.get(1).batch().entries())
        .extracting(SimulatedTable::versionOf)
        .contains(2)
        .doesNotContain(1);
  }

  @Test
  void aLoneEntryLeavesAfterTheFlushInterval() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.write(entry("key", 1, true));
    assertThat(table.sent).isEmpty();
    table.step();
    table.step();
    assertThat(table.sent).singleElement().extracting(Request::sentAt).isEqualTo(200 * MILLI);
  }

  @Test
  void anEntryWithNoOutcomeIsNeverTakenForStored() {
    SimulatedTable table = withThreeRetries();
    table.service = batch -> {};
    table.write(entry("key", 1, true));
    assertThatThrownBy(table::drain)
        .hasMessageContaining("key key, gave up after 3 retries (max_retries)");
    assertThat(table.sent).hasSize(4);
  }

  @Test
  void throttlingUsesUpNoRetriesButEndsAtTheDeadline() {
    SimulatedTable table = withThreeRetries();
    table.service = batch -> answer(batch, i -> false, THROTTLED);
    table.write(entry("key", 1, true));
    assertThatThrownBy(table::drain)
        .hasMessageContaining("not stored within 120000 ms (write_timeout_ms): slow down");
    // The last attempt may have to wait 300 ms for its turn.
    assertThat(table.now / MILLI).isBetween(120_000L, 120_400L);
  }

  @Test
  void attemptsThatStorePartOfABatchUseUpNoRetries() {
    SimulatedTable table = withThreeRetries();
    table.service = batch -> batch.stored(0);
    IntStream.range(0, 12).forEach(key -> table.write(entry(key, key, true)));
    table.drain();
    assertThat(table.sent).hasSize(12);
  }

  @Test
  void aRejectedRequestIsHalvedUntilTheCulpritIsKnown() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service =
        batch -> {
          if (batch.entries().stream().anyMatch(entry -> entry.key().equals(17))) {
            throw BAD;
          }
          batch.allStored();
        };
    IntStream.range(0, 25).forEach(key -> table.write(entry(key, key, true)));
    table.drain();
    assertThat(table.rejections)
        .singleElement()
        .extracting(rejection -> rejection.failure().reason())
        .isEqualTo("Cannot write to table: key 17, the service rejected the row: bad");
    assertThat(table.sent).hasSizeLessThan(15);
  }

  @Test
  void aRejectedRunCostsOnlyItsBadEntry() {
    SimulatedTable table = new SimulatedTable(SMALL.toBuilder().runs(true).build());
    List<Integer> stored = new ArrayList<>();
    table.service =
        batch -> {
          List<Integer> versions = batch.entries().stream().map(SimulatedTable::versionOf).toList();
          answer(batch, i -> !versions.contains(3), BAD);
          stored.addAll(versions.contains(3) ? List.of() : versions);
        };
    IntStream.range(0, 7).forEach(version -> table.write(entry("key", version, false)));
    table.drain();
    assertThat(stored).containsExactly(0, 1, 2, 4, 5, 6);
    assertThat(table.rejections).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"5, Infinity, 5", "3000, Infinity, 3000", "Infinity, 30, 10", "Infinity, 9000, 3000"})
  void aRateLimitHoldsWhenEachRowCostsThreeUnits(
      double rowsAllowed, double unitsAllowed, int rowsPerSecond) {
    SimulatedTable table =
        new SimulatedTable(
            SMALL,
            new WriteLimits(rowsAllowed, unitsAllowed),
            SimulatedTable.RETRIES,
            new TableActivity());
    table.service =
        batch -> {
          batch.allStored();
          batch.consumed(3.0 * batch.entries().size());
        };
    IntStream.range(0, 20 * rowsPerSecond).forEach(key -> table.write(entry(key, key, true)));
    long lastWrite = table.now;
    table.drain();
    assertThat(table.now / MILLI).isBetween(19_000L, 21_000L);
    assertThat((table.now - lastWrite) / MILLI).as("a checkpoint's drain").isLessThan(3_000);
  }

  @Test
  void theInFlightLimitIsReachedWhileTheServiceKeepsUp() {
    SimulatedTable table = new SimulatedTable(SMALL);
    IntStream.range(0, 200_000).forEach(key -> table.write(entry(key, key, true)));
    table.drain();
    assertThat(table.mostInFlight).isEqualTo(256);
    assertThat(table.sent).hasSize(8_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"TRANSIENT", "IN_DOUBT"})
  void anOutageOfNinetySecondsIsWaitedOutAndOneOfThreeMinutesIsNot(ServiceFailure.Kind kind) {
    SimulatedTable table = new SimulatedTable(SMALL);
    long[] downUntil = {90_000 * MILLI};
    table.service =
        batch -> answer(batch, i -> table.now >= downUntil[0], new ServiceFailure(kind, "down"));
    IntStream.range(0, 1_000).forEach(key -> table.write(entry(key, key, true)));
    table.drain();
    assertThat(table.now / MILLI).isBetween(90_000L, 100_000L);

    downUntil[0] = table.now + 180_000 * MILLI;
    table.write(entry("key", 1, true));

    assertThatThrownBy(table::drain)
        .hasMessageContaining("key key, not stored within 120000 ms (write_timeout_ms): down");
  }

  @Test
  void noRequestEndsBetweenTheHalvesOfAnUpdate() {
    SimulatedTable table = new SimulatedTable(SMALL.toBuilder().entries(3).runs(true).build());
    for (int before = 0; before < 200; before += 2) {
      table.buffer.add(new PendingEntry(entry(before % 7, before, false), null).asFirstHalf(), 0);
      table.buffer.add(new PendingEntry(entry(before % 7, before + 1, false), null), 0);
    }

    table.drain();

    List<List<Integer>> requests =
        table.sent.stream()
            .map(request ->
                request.batch().entries().stream().map(SimulatedTable::versionOf).toList())
            .toList();
    assertThat(requests.stream().flatMap(List::stream)).hasSize(200).doesNotHaveDuplicates();
    for (List<Integer> request : requests) {
      request.stream()
          .filter(n -> n % 2 == 1)
          .forEach(after -> assertThat(request).containsSequence(after - 1, after));
    }
  }
}
