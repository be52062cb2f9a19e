package io.cloudconnectors.bigtable.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.cloudconnectors.bigtable.codec.RowKey;
import io.cloudconnectors.core.sink.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

class TimestampedEntryTest {
  private static final int COLUMNS = 3;

  private record Change(long micros, long sets, long deletes, int value) {
    static Change random(Random random, int value) {
      long sets = random.nextInt(1 << COLUMNS);
      return new Change(random.nextInt(3), sets, random.nextInt(1 << COLUMNS) & ~sets, value);
    }

    Entry entry() {
      return new TimestampedEntry(RowKey.EMPTY, new byte[0], 1, micros, sets, deletes);
    }
  }

  /** Each column's values by their timestamps, after these changes. */
  private static List<NavigableMap<Long, Integer>> rowAfter(Change... changes) {
    List<NavigableMap<Long, Integer>> row = new ArrayList<>();
    for (int column = 0; column < COLUMNS; column++) {
      row.add(new TreeMap<>());
      for (Change change : changes) {
        if ((change.sets() >> column & 1) == 1) {
          row.getLast().put(change.micros(), change.value());
        } else if ((change.deletes() >> column & 1) == 1) {
          row.getLast().headMap(change.micros(), true).clear();
        }
      }
    }
    return row;
  }

  @Property(seed = "1", tries = 3000)
  void anEntryThatIsSparedGivesTheSameRowIfTheEarlierOneComesAgain(@ForAll long seed) {
    Random random = new Random(seed);
    Change late = Change.random(random, 1);
    Change next = Change.random(random, 2);
    boolean spared = late.entry().lateEffect().spares(next.entry());
    Statistics.collect(spared);
    Statistics.coverage(shares -> shares.check(true).percentage(share -> share > 20));
    if (spared) {
      assertThat(rowAfter(late, next, late)).isEqualTo(rowAfter(late, next));
    }
  }
}
