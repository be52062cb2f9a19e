package io.cloudconnectors.core.option;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the option that a job meant by a name which the plugin does not have. Ignoring such a name
 * would run the job under a default that its author wanted to change.
 */
final class MistakenNames {
  /** The names that our plugins, following SeaTunnel's, have for one idea. */
  private static final List<List<String>> SYNONYMS =
      Stream.of(
              "url endpoint emulator_host",
              "table topic table_name",
              "project_id project",
              "access_key_id accessId",
              "secret_access_key accessKey",
              "session_token securityToken",
              "key_columns rowkey_column partition_keys",
              "max_retries retryTimes",
              "batch_size batch_mutation_size")
          .map(names -> Arrays.asList(JobOptions.fold(names.replace(' ', ',')).split(",")))
          .collect(Collectors.toList());

  /** Jobs for SeaTunnel's own connectors have these, also where they have no effect. */
  private static final List<String> SEATUNNELS = Arrays.asList("schema", "batchintervalms");

  private static final int SHORTEST_BEGINNING = 4;

  /** In a shorter name than this, two wrong letters make another word. */
  private static final int LONG_NAME = 8;

  private MistakenNames() {}

  /** The declared options that the name may stand for; none if it resembles none. */
  static List<String> meantBy(String name, Collection<String> declared) {
    String typed = JobOptions.fold(name);
    if (SEATUNNELS.contains(typed)) {
      return Collections.emptyList();
    }
    int slips = typed.length() < LONG_NAME ? 1 : 2;
    return Stream.<Predicate<String>>of(
            option ->
                SYNONYMS.stream()
                    .anyMatch(names -> names.contains(typed) && names.contains(option)),
            option -> isWithin(1, typed, option),
            option -> isWithin(slips, typed, option),
            option ->
                typed.equals(option + "name")
                    || (typed.length() >= SHORTEST_BEGINNING && option.startsWith(typed)))
        .map(rule ->
            declared.stream()
                .filter(option -> rule.test(JobOptions.fold(option)))
                .sorted()
                .collect(Collectors.toList()))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(Collections.emptyList());
  }

  /**
   * Whether so many slips turn one into the other: a letter more, less or other, or two swapped.
   */
  private static boolean isWithin(int slips, String one, String other) {
    int same = 0;
    while (same < Math.min(one.length(), other.length())
        && one.charAt(same) == other.charAt(same)) {
      same++;
    }
    String left = one.substring(same);
    String right = other.substring(same);
    if (left.isEmpty() || right.isEmpty() || slips == 0) {
      return left.length() + right.length() <= slips;
    }
    boolean swapped = right.length() > 1 && left.startsWith("" + right.charAt(1) + right.charAt(0));
    return isWithin(slips - 1, left.substring(1), right)
        || isWithin(slips - 1, left, right.substring(1))
        || isWithin(slips - 1, left.substring(1), right.substring(1))
        || (swapped && isWithin(slips - 1, left.substring(2), right.substring(2)));
  }
}
