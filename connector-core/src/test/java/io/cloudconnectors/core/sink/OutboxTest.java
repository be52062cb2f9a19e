package io.cloudconnectors.core.sink;

import static io.cloudconnectors.core.sink.SimulatedTable.MILLI;
import static io.cloudconnectors.core.sink.SimulatedTable.entry;
import static io.cloudconnectors.core.sink.SimulatedTable.versionOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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

class OutboxTest {
  private static final BatchLimits SMALL = BatchLimits.builder().entries(25).bytes(1 << 20).build();
  private static final List<Outcome> SETBACKS =
      List.of(Outcome.throttled("slow"), Outcome.postponed("moved"));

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
    table.lanes = entry -> random.nextInt(3);
    table.service =
        batch -> {
          assertThat(batch.entries()).hasSizeBetween(1, Math.min(most, 8));
          if (!runs) {
            assertThat(batch.entries()).extracting(Entry::key).doesNotHaveDuplicates();
          }
          for (int i = 0; i < batch.entries().size(); i++) {
            boolean fails = random.nextInt(5) == 0;
            batch.report(i, fails ? SETBACKS.get(random.nextInt(2)) : Outcome.STORED);
            if (!fails) {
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
    table.service =
        batch ->
            batch.reportAll(table.sent.size() == 1 ? Outcome.throttled("slow") : Outcome.STORED);
    table.write(entry("key", 1, true));
    while (table.sent.isEmpty()) {
      table.outbox.waiters = 1;
      table.write(entry("other", 0, true));
    }
    table.write(entry("key", 2, true));
    table.drain();
    assertThat(table.sent.get(1).entries())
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
    assertThat(table.sent).singleElement().extracting(batch -> batch.sentAt).isEqualTo(200 * MILLI);
  }

  @Test
  void anEntryWithNoOutcomeIsNeverTakenForStored() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service = batch -> {};
    table.write(entry("key", 1, true));
    assertThatThrownBy(table::drain)
        .hasMessageContaining("key key, gave up after 3 retries (max_retries)");
    assertThat(table.sent).hasSize(4);
  }

  @Test
  void throttlingUsesUpNoRetriesButEndsAtTheDeadline() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service = batch -> batch.reportAll(Outcome.throttled("slow down"));
    table.write(entry("key", 1, true));
    assertThatThrownBy(table::drain)
        .hasMessageContaining("not stored within 120000 ms (write_timeout_ms): slow down");
    // The last attempt may have to wait 300 ms for its turn.
    assertThat(table.now / MILLI).isBetween(120_000L, 120_400L);
  }

  @Test
  void attemptsThatStorePartOfABatchUseUpNoRetries() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service = batch -> batch.report(0, Outcome.STORED);
    IntStream.range(0, 12).forEach(key -> table.write(entry(key, key, true)));
    table.drain();
    assertThat(table.sent).hasSize(12);
  }

  @Test
  void aRejectedRequestIsHalvedUntilTheCulpritIsKnown() {
    SimulatedTable table = new SimulatedTable(SMALL);
    table.service =
        batch ->
            batch.reportAll(
                batch.entries().stream().anyMatch(entry -> entry.key().equals(17))
                    ? Outcome.suspect("bad")
                    : Outcome.STORED);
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
          batch.reportAll(versions.contains(3) ? Outcome.rejected("bad") : Outcome.STORED);
          stored.addAll(versions.contains(3) ? List.of() : versions);
        };
    IntStream.range(0, 7).forEach(version -> table.write(entry("key", version, false)));
    table.drain();
    assertThat(stored).containsExactly(0, 1, 2, 4, 5, 6);
    assertThat(table.rejections).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"5, Infinity, 5", "3000, Infinity, 3000", "Infinity, 30, 10", "Infinity, 9000, 3000"})
  void aQuotaHoldsWhenEachRowCostsThreeUnits(
      double rowsAllowed, double unitsAllowed, int rowsPerSecond) {
    SimulatedTable table = new SimulatedTable(SMALL, new Quota(rowsAllowed, unitsAllowed));
    table.service =
        batch -> {
          batch.reportAll(Outcome.STORED);
          batch.consumed(3.0 * batch.entries().size());
        };
    IntStream.range(0, 20 * rowsPerSecond).forEach(key -> table.write(entry(key, key, true)));
    long lastWrite = table.now;
    table.drain();
    assertThat(table.now / MILLI).isBetween(19_000L, 21_000L);
    assertThat((table.now - lastWrite) / MILLI).as("a checkpoint's drain").isLessThan(3_000);
  }

  @Test
  void theWindowOpensFullyWhileTheServiceKeepsUp() {
    SimulatedTable table = new SimulatedTable(SMALL);
    IntStream.range(0, 200_000).forEach(key -> table.write(entry(key, key, true)));
    table.drain();
    assertThat(table.mostInFlight).isEqualTo(256);
    assertThat(table.sent).hasSize(8_000);
  }
}
