package io.cloudconnectors.core.report;

import java.util.List;
import java.util.Locale;

/** Spells numbers for people to read. */
public final class Figures {
  private static final int MOST_FILES = 3;

  private Figures() {}

  /** Gives such as "1 row" and "1,200 rows". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String number(double number) {
    return String.format(Locale.ROOT, "%,.0f", number);
  }

  public static String bytes(long bytes) {
    int unit = Math.min(4, (Long.toString(bytes).length() - 1) / 3);
    return unit == 0
        ? count(bytes, "byte")
        : String.format(
            Locale.ROOT, "%,.1f %cB", bytes / Math.pow(1000, unit), " kMGT".charAt(unit));
  }

  public static String time(double seconds) {
    if (seconds < 120) {
      return String.format(Locale.ROOT, "%.1f s", seconds);
    }
    long minutes = Math.round(seconds / 60);
    return minutes < 120
        ? minutes + " min"
        : String.format(Locale.ROOT, "%,d h %d min", minutes / 60, minutes % 60);
  }

  /** The first few of some files. */
  public static String files(List<String> files) {
    return files.size() <= MOST_FILES
        ? String.join(", ", files)
        : String.join(", ", files.subList(0, MOST_FILES))
            + " and "
            + count(files.size() - (long) MOST_FILES, "more file");
  }
}
