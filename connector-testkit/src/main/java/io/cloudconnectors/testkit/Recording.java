package io.cloudconnectors.testkit;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder in which any number of writers, in any process, leave what they received. */
public final class Recording {
  private final Path folder;

  public Recording(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
  }

  /** The options of a recorder that writes here. */
  public Map<String, Object> options(boolean keepRows) {
    Map<String, Object> options = new LinkedHashMap<>();
    options.put(RecorderFactory.PATH.key(), folder.toString());
    options.put(RecorderFactory.KEEP_ROWS.key(), keepRows);
    return options;
  }

  Writer newRowFile() throws IOException {
    return Files.newBufferedWriter(Files.createTempFile(folder, "", ".rows"));
  }

  /** Saving a receipt again replaces it: engines may close a writer twice. */
  public void save(Receipt receipt) throws IOException {
    Files.write(folder.resolve(receipt.id() + ".receipt"), Collections.singleton(receipt.line()));
  }

  /** Keeps what the engine's task was doing when it first closed a writer. */
  void saveClosingStack(StackTraceElement... stack) throws IOException {
    Path file = folder.resolve("closing.stack");
    if (!Files.exists(file)) {
      Files.write(
          file,
          Stream.of(stack)
              .map(frame -> frame.getClassName() + " " + frame.getMethodName())
              .collect(Collectors.toList()));
    }
  }

  public StackTraceElement[] closingStack() throws IOException {
    return lines("closing.stack").stream()
        .map(line -> line.split(" ", 2))
        .map(frame -> new StackTraceElement(frame[0], frame[1], null, 0))
        .toArray(StackTraceElement[]::new);
  }

  /** All the rows, each writer's in its order. */
  public List<RecordedRow> rows() throws IOException {
    return lines("*.rows").stream().map(RecordedRow::parse).collect(Collectors.toList());
  }

  /** The sum of all the receipts. */
  public Receipt receipt() throws IOException {
    Receipt sum = new Receipt();
    lines("*.receipt").forEach(sum::addLine);
    return sum;
  }

  private List<String> lines(String glob) throws IOException {
    List<String> lines = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
      for (Path file : files) {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        List<String> parts = Arrays.asList(text.split("\r?\n", -1));
        // What follows the last line break is from a writer that is still running, or was killed.
        lines.addAll(parts.subList(0, parts.size() - 1));
      }
    }
    return lines;
  }
}
