package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.admin.v2.GcRule;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.core.failure.BadValueException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * The age at which each family's garbage collection deletes a cell, however few versions it has.
 */
final class MaxAges {
  private static final long NONE = Long.MAX_VALUE;

  private final Map<String, Long> micros = new HashMap<>();
  private final Function<String, GcRule> rules;
  private final CellClock clock;

  MaxAges(Function<String, GcRule> rules, CellClock clock) {
    this.rules = rules;
    this.clock = clock;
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

  /** Fails if the family would delete a cell of this timestamp, which comes from the field. */
  void requireKept(String family, long timestamp, String field) {
    long age = micros.computeIfAbsent(family, name -> of(rules.apply(name)));
    if (age != NONE && clock.millis() * TableDefinition.MILLISECOND - timestamp > age) {
      throw new BadValueException(
              "the version "
                  + Instant.EPOCH.plus(timestamp, ChronoUnit.MICROS)
                  + " is older than the max age of the family "
                  + family
                  + ", so Bigtable would delete the cell; check the family's rule, and version_unit")
          .in(field);
    }
  }
}
