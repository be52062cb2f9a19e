package io.cloudconnectors.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A race's results as a Markdown table of medians, with half the range as their spread. */
final class Report {
  private static final List<String> HEADINGS =
      List.of(
          "Contender",
          "Rows",
          "Rows/s",
          "Ours is",
          "CPU µs/row",
          "Heap MB",
          "Whole job s",
          "Server µs/row",
          "Data");

  private final Map<Contender, List<Result>> results = new LinkedHashMap<>();

  void add(Contender contender, Result result) {
    results.computeIfAbsent(contender, key -> new ArrayList<>()).add(result);
  }

  /** Whether our connector moved every row exactly. A peer's faults are only shown. */
  boolean oursIsExact() {
    return results.entrySet().stream()
        .filter(entry -> entry.getKey().role() != Contender.Role.PEER)
        .flatMap(entry -> entry.getValue().stream())
        .allMatch(result -> result.verdict() == Verdict.EXACT);
  }

  private List<Result> ours() {
    return results.entrySet().stream()
        .filter(entry -> entry.getKey().role() == Contender.Role.OURS)
        .flatMap(entry -> entry.getValue().stream())
        .toList();
  }

  Map<Contender, Double> rowsPerSecond() {
    Map<Contender, Double> rates = new LinkedHashMap<>();
    results.forEach((contender, runs) -> rates.put(contender, median(runs, Result::rowsPerSecond)));
    return rates;
  }

  String table() {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    results.forEach((contender, runs) -> rows.add(cells(contender, runs)));
    return markdown(rows);
  }

  /** For runs too short to have a rate. */
  String jobTimes() {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("Contender", "Rows", "Whole job s", "Data")));
    results.forEach((contender, runs) ->
        rows.add(
            List.of(
                contender.name(),
                format("%,d", runs.get(0).rows()),
                withSpread("%.2f", runs, Result::jobSeconds),
                worstVerdict(runs))));
    return markdown(rows);
  }

  private static String worstVerdict(List<Result> runs) {
    Verdict worst = runs.stream().map(Result::verdict).max(Comparator.naturalOrder()).orElseThrow();
    return worst.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String markdown(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    List<String> rule = new ArrayList<>();
    for (int column = 0; column < widths.length; column++) {
      for (List<String> row : rows) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
      rule.add("-".repeat(widths[column] - 1) + (column == 0 ? "-" : ":"));
    }
    rows.add(1, rule);

    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        table.append(
            format("| %" + (column == 0 ? "-" : "") + widths[column] + "s ", row.get(column)));
      }
      table.append("|\n");
    }
    return table.toString();
  }

  private List<String> cells(Contender contender, List<Result> runs) {
    boolean compared = contender.role() != Contender.Role.OURS && !ours().isEmpty();
    return List.of(
        contender.name(),
        format("%,d", runs.get(0).rows()),
        withSpread("%,.0f", runs, Result::rowsPerSecond),
        compared
            ? format(
                "%,.2fx",
                median(ours(), Result::rowsPerSecond) / median(runs, Result::rowsPerSecond))
            : "",
        withSpread("%,.2f", runs, Result::cpuMicrosPerRow),
        withSpread("%.0f", runs, Result::heapMegabytes),
        format("%.1f", median(runs, Result::jobSeconds)),
        format("%,.2f", median(runs, Result::serverMicrosPerRow)),
        worstVerdict(runs));
  }

  private static String withSpread(
      String pattern, List<Result> runs, ToDoubleFunction<Result> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    double median = median(runs, figure);
    if (sorted.length == 1 || median == 0) {
      return format(pattern, median);
    }
    double range = sorted[sorted.length - 1] - sorted[0];
    return format(pattern + " ±%.0f%%", median, 50 * range / median);
  }

  private static double median(List<Result> runs, ToDoubleFunction<Result> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
