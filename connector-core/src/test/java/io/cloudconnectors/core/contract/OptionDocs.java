package io.cloudconnectors.core.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.seatunnel.api.table.factory.Factory;

/** Holds the option tables in docs/ and docs/zh/ to the options that a factory declares. */
public final class OptionDocs {
  /** A row of a table whose columns begin: Option, Default. */
  private static final Pattern ROW = Pattern.compile("\\| `(\\w+)` +\\|([^|]*)\\|.*");

  private static final Pattern HEADER = Pattern.compile("\\| (Option|选项) +\\|.*");

  private OptionDocs() {}

  /**
   * In each language, the pages together list each option once, with its default in backticks if it
   * has one.
   */
  public static void assertDocumented(Factory factory, String... pages) throws IOException {
    List<String> declared =
        Stream.concat(
                factory.optionRule().getOptionalOptions().stream(),
                factory.optionRule().getRequiredOptions().stream()
                    .flatMap(required -> required.getOptions().stream()))
            .map(option -> describe(option.key(), option.defaultValue()))
            .toList();
    for (String directory : List.of("docs", "docs/zh")) {
      assertThat(documented(Path.of(System.getProperty("project.root"), directory), pages))
          .as("the option tables of %s in %s", List.of(pages), directory)
          .containsExactlyInAnyOrderElementsOf(declared);
    }
  }

  private static List<String> documented(Path directory, String... pages) throws IOException {
    List<String> documented = new ArrayList<>();
    for (String page : pages) {
      boolean inTable = false;
      for (String line : Files.readAllLines(directory.resolve(page))) {
        inTable = HEADER.matcher(line).matches() || (inTable && line.startsWith("|"));
        Matcher row = ROW.matcher(line);
        if (inTable && row.matches()) {
          String shown = row.group(2).trim();
          documented.add(
              describe(
                  row.group(1), shown.matches("`[^`]*`") ? shown.replaceAll("[`\"]", "") : null));
        }
      }
    }
    return documented;
  }

  private static String describe(String key, Object defaultValue) {
    return defaultValue == null
        ? key
        : key + " = " + defaultValue.toString().toLowerCase(Locale.ROOT);
  }
}
