package io.cloudconnectors.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Draws races as groups of bars, in SVG. Each group has its own scale. */
final class Chart {
  private static final int WIDTH = 760;
  private static final int LABELS = 260;
  private static final int LONGEST_BAR = 410;
  private static final int LINE = 22;

  private final StringBuilder shapes = new StringBuilder();
  private int y = 4;

  /** Modes and the ceiling are left to the tables. */
  void add(String title, Map<Contender, Double> rowsPerSecond) {
    Map<Contender, Double> bars = new LinkedHashMap<>(rowsPerSecond);
    bars.keySet()
        .removeIf(each -> each.role() != Contender.Role.OURS && each.role() != Contender.Role.PEER);
    if (bars.size() < 2) {
      return;
    }
    y += LINE;
    text(12, "font-weight=\"bold\"", title + ": rows a second");
    double most = Collections.max(bars.values());
    bars.forEach((contender, rate) -> {
      y += LINE;
      int length = (int) Math.max(1, LONGEST_BAR * rate / most);
      text(LABELS - 8, "text-anchor=\"end\"", contender.name());
      shapes.append(
          format(
              "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"%s\"/>%n",
              LABELS,
              y - 13,
              length,
              contender.role() == Contender.Role.OURS ? "#1f6feb" : "#9aa4af"));
      text(LABELS + length + 6, "", format("%,.0f", rate));
    });
    y += LINE / 2;
  }

  private void text(int x, String style, String words) {
    shapes.append(
        format(
            "<text x=\"%d\" y=\"%d\" %s>%s</text>%n",
            x, y, style, words.replace("&", "&amp;").replace("<", "&lt;")));
  }

  void save(Path file) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.writeString(
        file,
        format(
            """
            <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
            <rect width="100%%" height="100%%" fill="white"/>
            %s</svg>
            """,
            WIDTH, y + 4, shapes));
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
