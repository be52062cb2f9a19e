package io.cloudconnectors.core.contract;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A test's dead letters. */
public final class Letters {
  private Letters() {}

  /** The lines of a job that send bad rows to the directory. */
  public static String options(Path directory) {
    return "on_bad_row = dead_letter, dead_letter_path = \"" + directory + "\"\n";
  }

  public static List<String> in(Path directory) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }
}
