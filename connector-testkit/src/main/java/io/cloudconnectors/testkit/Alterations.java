package io.cloudconnectors.testkit;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The history of a table whose columns are added, renamed, moved and dropped. Each step begins with
 * a change, except the first, and then updates rows. Some rows are left alone from each step on,
 * and some are deleted in the last.
 */
public final class Alterations {
  /**
   * The columns in each step. They are all text, so that a value under a wrong name fails nothing
   * but a comparison.
   */
  static final List<List<String>> COLUMNS =
      Stream.of("id a b", "c id a b", "c id b d", "c id d", "id d c")
          .map(names -> Arrays.asList(names.split(" ", -1)))
          .collect(Collectors.toList());

  public static final int LAST_STEP = COLUMNS.size() - 1;

  static final int KEYS = 60;

  /** A row is updated so often in a step, so that a wrong order shows. */
  static final int ROUNDS = 5;

  private Alterations() {}

  /** The last step in which the row is updated. */
  static int lastStepOf(int key) {
    return Math.min(LAST_STEP, key % 10);
  }

  /** Such a row still has the columns of the step in which it was last updated. */
  static boolean isDeletedAtTheEnd(int key) {
    return key % 3 == 0;
  }

  static Map<String, String> row(int key, int step, int round) {
    Map<String, String> row = new LinkedHashMap<>();
    COLUMNS
        .get(step)
        .forEach(column ->
            row.put(
                column,
                column.equals("id")
                    ? "key-" + key
                    : column + "-" + key + "-" + step + "-" + round));
    return row;
  }

  /** What a mirror holds once it has followed this step, by the rows' ids. */
  public static Map<String, Map<String, String>> mirrorAfter(int step) {
    Map<String, Map<String, String>> rows = new TreeMap<>();
    for (int key = 0; key < KEYS; key++) {
      if (step < LAST_STEP || !isDeletedAtTheEnd(key)) {
        rows.put("key-" + key, row(key, Math.min(step, lastStepOf(key)), ROUNDS));
      }
    }
    return rows;
  }
}
