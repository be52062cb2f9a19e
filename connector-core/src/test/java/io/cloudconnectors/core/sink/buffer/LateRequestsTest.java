package io.cloudconnectors.core.sink.buffer;

import static io.cloudconnectors.core.sink.buffer.SimulatedTable.MILLI;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.entry;
import static io.cloudconnectors.core.sink.buffer.SimulatedTable.versionOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.BatchLimits;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LateRequestsTest {
  private static final long BOUND = 30_000 * MILLI;
  private static final BatchLimits LIMITS = BatchLimits.builder().entries(5).bytes(1 << 20).build();

  private record Landing(long at, Object key, int version) {}

  @Property(seed = "1", tries = 200)
  void noRequestThatLandsWithinTheBoundDecidesItsKey(
      @ForAll long seed,
      @ForAll boolean runs,
      @ForAll boolean superseding,
      @ForAll @IntRange(min = 1, max = 30) int keys) {
    Random random = new Random(seed);
    SimulatedTable table = new SimulatedTable(LIMITS.toBuilder().runs(runs).build());
    List<Landing> landings = new ArrayList<>();
    table.service =
        batch -> {
          int fate = random.nextInt(12);
          if (fate == 0) {
            throw SimulatedTable.THROTTLED;
          }
          long at = table.now + (fate == 1 ? random.nextLong(BOUND) : 0);
          batch
              .entries()
              .forEach(entry -> landings.add(new Landing(at, entry.key(), versionOf(entry))));
          if (fate == 1) {
            throw new IOException("cut");
          }
          batch.allStored();
        };
    Map<Object, Integer> written = new HashMap<>();
    for (int version = 0; version < 200; version++) {
      int key = random.nextInt(keys);
      table.write(entry(key, version, superseding));
      written.put(key, version);
      if (random.nextInt(3) == 0) {
        table.step();
      }
    }
    table.drain();

    Map<Object, Integer> stored = new HashMap<>();
    landings.stream()
        .sorted(Comparator.comparingLong(Landing::at))
        .forEach(landing -> stored.put(landing.key(), landing.version()));
    assertThat(stored).isEqualTo(written);
  }

  private static SimulatedTable afterOneFailure(IOException failure) {
    SimulatedTable table = new SimulatedTable(LIMITS.toBuilder().runs(true).build());
    table.service =
        batch -> {
          if (table.sent.size() == 1) {
            throw failure;
          }
          batch.allStored();
        };
    table.write(entry("key", 0, false));
    table.drain();
    return table;
  }

  @Test
  void aBusyKeyThatWaitsDoesNotFillTheBacklogOfOthers() {
    SimulatedTable table = afterOneFailure(new IOException("cut"));
    for (int version = 1; version <= 1000; version++) {
      table.write(entry("key", version, false));
      table.write(entry(version, version, false));
    }
    assertThat(table.now).isLessThan(BOUND / 5);
    table.drain();
    assertThat(table.sent.stream().skip(2))
        .filteredOn(request -> request.keys().stream().anyMatch(key -> "key".equals(key.key())))
        .isNotEmpty()
        .allMatch(request -> request.sentAt() > BOUND);
  }

  @Test
  void aFailureThatCannotBeAppliedLateHoldsNoKeyBack() {
    for (IOException failure :
        List.of(
            new ConnectException(),
            new ServiceFailure(ServiceFailure.Kind.IN_DOUBT, "500").answered())) {
      SimulatedTable table = afterOneFailure(failure);
      table.write(entry("key", 1, false));
      table.drain();
      assertThat(table.now).isLessThan(1000 * MILLI);
    }
  }

  @Test
  void aCallThatEmptiesATableReturnsOnlyWhenItsUnansweredAttemptHasExpired() {
    AtomicLong cutAt = new AtomicLong();
    SimulatedTable.RETRIES
        .withLateMillis(500)
        .callToRemove(
            "empty it",
            () -> {
              if (cutAt.compareAndSet(0, System.nanoTime())) {
                throw new IOException("cut");
              }
              return true;
            });
    assertThat(System.nanoTime() - cutAt.get()).isGreaterThanOrEqualTo(500 * MILLI);
  }
}
