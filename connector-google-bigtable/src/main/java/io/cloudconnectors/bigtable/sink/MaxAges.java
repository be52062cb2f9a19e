package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.admin.v2.GcRule;
import io.cloudconnectors.bigtable.client.TableDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The age at which each family's garbage collection deletes a cell, however few versions it has.
 */
final class MaxAges {
  private static final long NONE = Long.MAX_VALUE;

  private final Map<String, Long> micros = new HashMap<>();
  private final CellClock clock;

  MaxAges(TableDefinition table, CellClock clock) {
    this.clock = clock;
    table.gcRules().forEach((family, rule) -> micros.put(family, of(rule)));
    micros.values().removeIf(age -> age == NONE);
  }

  /** A union deletes what any of its rules would, and an intersection what all of them would. */
  private static long of(GcRule rule) {
    switch (rule.getRuleCase()) {
      case MAX_AGE:
        return TimeUnit.SECONDS.toMicros(rule.getMaxAge().getSeconds())
            + rule.getMaxAge().getNanos() / 1000;
      case UNION:
        return rule.getUnion().getRulesList().stream().mapToLong(MaxAges::of).min().orElse(NONE);
      case INTERSECTION:
        return rule.getIntersection().getRulesList().stream()
            .mapToLong(MaxAges::of)
            .max()
            .orElse(NONE);
      default:
        return NONE;
    }
  }

  boolean hasExpired(String family, long timestamp) {
    Long age = micros.get(family);
    return age != null && clock.millis() * TableDefinition.MILLISECOND - timestamp > age;
  }
}
