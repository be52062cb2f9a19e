package io.cloudconnectors.core.report;

import java.util.List;
import java.util.StringJoiner;
import lombok.extern.slf4j.Slf4j;

/** The lines that tell, at a job's end, what it has done with one table. */
@Slf4j
public final class Summary {
  private Summary() {}

  /**
   * Logs the summary.
   *
   * @param verb what was done with the rows, such as "wrote"
   * @param more further lines
   */
  public static void log(String table, String verb, Tally tally, List<String> more) {
    boolean unfinished = tally.get(Tally.Count.UNFINISHED_TASKS) > 0;
    long bad = tally.get(Tally.Count.BAD_ROWS);
    if (unfinished && tally.get(Tally.Count.ROWS) + bad == 0) {
      return;
    }
    StringJoiner lines = new StringJoiner("\n  ");
    lines.add(
        "Summary of "
            + table
            + (unfinished ? ", until the job stopped: " : ": ")
            + verb
            + " "
            + work(tally));
    for (Tally.BadRows kind : tally.kinds()) {
      lines.add(Figures.count(kind.count(), "bad row") + " like this: " + kind.example());
    }
    more.forEach(lines::add);
    if (bad > 0) {
      log.warn("{}", lines);
    } else {
      log.info("{}", lines);
    }
  }

  private static String work(Tally tally) {
    long rows = tally.get(Tally.Count.ROWS);
    long skipped = tally.get(Tally.Count.SKIPPED_ROWS);
    long units = tally.get(Tally.Count.MILLI_UNITS);
    return Figures.count(rows, "row")
        + " ("
        + Figures.bytes(tally.get(Tally.Count.BYTES))
        + ") in "
        + Figures.time(tally.seconds())
        + ", "
        + Figures.number(rows / tally.seconds())
        + " rows/s with "
        + Figures.count(tally.get(Tally.Count.TASKS), "task")
        + "; "
        + (skipped == 0 ? "" : Figures.count(skipped, "row") + " lost to stored ones; ")
        + Figures.count(tally.get(Tally.Count.BAD_ROWS), "bad row")
        + (tally.deadLetters().isEmpty() ? "" : ", in " + Figures.files(tally.deadLetters()))
        + "; "
        + Figures.count(tally.get(Tally.Count.THROTTLES), "request")
        + " throttled"
        + (units == 0 ? "" : "; " + Figures.count((units + 999) / 1000, "capacity unit") + " used");
  }
}
