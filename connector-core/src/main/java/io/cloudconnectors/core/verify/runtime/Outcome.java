package io.cloudconnectors.core.verify.runtime;

import io.cloudconnectors.core.report.Figures;
import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.source.reader.BulkRead;
import io.cloudconnectors.core.verify.VerifiableTable;
import io.cloudconnectors.core.verify.VerifyOptions;
import java.util.function.Function;

/** What a whole job has found in one table, with the rows that only the table has. */
public final class Outcome {
  private final Tally tally;
  private final String subject;
  private final VerifyOptions.OnExtraRows onExtraRows;
  private long stored;
  private long storedHashes;

  /** Scans the table's keys unless the job says not to, and adds the cost to the tally. */
  public Outcome(VerifiableTable table, VerifyOptions options, Tally tally) {
    this.tally = tally;
    this.subject = table.subject();
    this.onExtraRows = options.onExtraRows();
    if (onExtraRows != VerifyOptions.OnExtraRows.IGNORE) {
      Function<byte[], KeyHash> hasher = KeyHash.hasher();
      BulkRead.run(
          table.storedKeys(),
          table.retries(),
          tally,
          row -> {
            stored++;
            storedHashes += hasher.apply((byte[]) row.getField(0)).high();
          });
    }
  }

  private long differing() {
    return tally.get(Tally.Count.MISSING)
        + tally.get(Tally.Count.DIFFERENT)
        + tally.get(Tally.Count.OUTRANKED);
  }

  private boolean keysAgree() {
    return onExtraRows == VerifyOptions.OnExtraRows.IGNORE
        || (stored == tally.get(Tally.Count.PRESENT)
            && storedHashes == tally.get(Tally.Count.PRESENT_HASHES));
  }

  /** Whether a verify job is to fail. */
  public boolean isFailure() {
    return differing() > 0
        || tally.get(Tally.Count.BAD_ROWS) > 0
        || (onExtraRows == VerifyOptions.OnExtraRows.FAIL && !keysAgree());
  }

  public String counts() {
    long outranked = tally.get(Tally.Count.OUTRANKED);
    long bad = tally.get(Tally.Count.BAD_ROWS);
    return "of "
        + Figures.count(tally.get(Tally.Count.KEYS), subject)
        + ", "
        + Figures.number(tally.get(Tally.Count.MISSING))
        + " missing and "
        + Figures.number(tally.get(Tally.Count.DIFFERENT) + outranked)
        + " different"
        + (outranked == 0
            ? ""
            : " ("
                + Figures.number(outranked)
                + " where the stored one takes precedence, which repair leaves)")
        + "; "
        + extras()
        + (bad == 0 ? "" : "; " + Figures.count(bad, "bad row") + " that the table cannot have");
  }

  /**
   * Each task counts a key once, so one that reaches two tasks hides a row that only the table has.
   */
  private String extras() {
    long extra = stored - tally.get(Tally.Count.PRESENT);
    if (onExtraRows == VerifyOptions.OnExtraRows.IGNORE) {
      return "others in the table were not looked for";
    }
    if (extra <= 0 && !keysAgree()) {
      return "the job cannot tell how many only the table has, nor which of a key's rows is its last: a key came to several tasks or again after a restart, or the table has changed meanwhile";
    }
    return (extra > 0 && tally.get(Tally.Count.TASKS) > 1 ? "at least " : "")
        + Figures.number(extra)
        + " only in the table";
  }

  /** Where to read on. */
  public String advice() {
    if (differing() == 0) {
      return keysAgree() ? "" : "; if the table has other writers, set on_extra_rows = report";
    }
    return tally.reports().isEmpty()
        ? "; set report_path to get them all"
        : "; see " + Figures.files(tally.reports());
  }
}
