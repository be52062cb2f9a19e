package io.cloudconnectors.core.source.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.report.ReportFiles;
import io.cloudconnectors.core.source.Schemas;
import io.cloudconnectors.core.source.SourceOptions;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.value.FieldType;
import io.cloudconnectors.core.value.TableHints;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.TableSchema;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;

/**
 * Plans a replay. The letters are read where the job is submitted, and travel with it, so the
 * workers need not see the files.
 */
@Slf4j
public final class Replay {
  private static final long MOST_BYTES = 64 << 20;

  private Replay() {}

  /**
   * One table for each that the letters name, with its rows in the order in which they were
   * recorded.
   */
  public static List<SourceTable> plan(String plugin, JobOptions options) {
    Map<List<String>, List<Letter>> byTable = new LinkedHashMap<>();
    for (Letter letter : read(options)) {
      byTable
          .computeIfAbsent(Arrays.asList(letter.path(), letter.table()), table -> new ArrayList<>())
          .add(letter);
    }
    if (byTable.isEmpty()) {
      throw options.invalid("replay_path holds no dead letter of a sink");
    }
    return byTable.values().stream()
        .map(letters -> new ReplayTable(table(plugin, options, letters), letters))
        .collect(Collectors.toList());
  }

  private static List<Letter> read(JobOptions options) {
    String given = ReportFiles.directory(options, SourceOptions.REPLAY_PATH);
    List<List<Letter>> files = new ArrayList<>();
    try {
      long bytes = 0;
      for (Path file : files(Paths.get(given))) {
        bytes += Files.size(file);
        if (bytes > MOST_BYTES) {
          throw options.invalid("replay_path holds over 64 MiB; replay the files in parts");
        }
        files.add(lettersIn(file));
      }
    } catch (IOException | InvalidPathException e) {
      throw options.invalid(
          "cannot read replay_path " + Excerpt.quoted(given) + " as UTF-8 text: " + e);
    }
    // The sort is stable, and keeps each file's order whatever its writer's clock did.
    return files.stream()
        .filter(letters -> !letters.isEmpty())
        .sorted(Comparator.comparing(letters -> letters.get(0).time()))
        .flatMap(List::stream)
        .collect(Collectors.toList());
  }

  private static List<Path> files(Path given) throws IOException {
    if (!Files.isDirectory(given)) {
      return new ArrayList<>(Collections.singletonList(given));
    }
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(given, "*.jsonl")) {
      for (Path file : listing) {
        if (file.getFileName().toString().matches("\\w+-(source|verify|repair)-.*")) {
          log.warn("{} holds no rows of a sink, and is not replayed", file);
        } else {
          files.add(file);
        }
      }
    }
    Collections.sort(files);
    return files;
  }

  private static List<Letter> lettersIn(Path file) throws IOException {
    List<Letter> letters = new ArrayList<>();
    int number = 0;
    for (String line : Files.readAllLines(file)) {
      number++;
      if (!line.trim().isEmpty()) {
        letters.add(new Letter("line " + number + " of " + file, line.getBytes(UTF_8)));
      }
    }
    return letters;
  }

  /**
   * The sinks are to see the table as they did at first: its name, its key, and what its source
   * noted.
   */
  private static CatalogTable table(String plugin, JobOptions options, List<Letter> letters) {
    Letter first = letters.get(0);
    TableSchema schema =
        options.has(SourceOptions.SCHEMA)
            ? Schemas.declared(plugin, options, first.table()).getTableSchema()
            : schemaOf(letters);
    CatalogTable table =
        TableHints.withKey(
            TableHints.table(plugin, first.path(), first.table(), schema), first.key());
    for (Map.Entry<String, String> note : first.notes().entrySet()) {
      table = TableHints.withNote(table, note.getKey(), note.getValue());
    }
    return table;
  }

  /** Letters from before a schema change may lack some fields, which are then null. */
  private static TableSchema schemaOf(List<Letter> letters) {
    Map<String, SeaTunnelDataType<?>> types = new LinkedHashMap<>();
    for (Letter letter : letters) {
      if (letter.types().isEmpty()) {
        throw letter.unreadable("it gives no types; give the source the schema of its rows");
      }
      letter
          .types()
          .forEach((name, type) -> {
            SeaTunnelDataType<?> known = types.putIfAbsent(name, type);
            if (known != null && !FieldType.of(known).equals(FieldType.of(type))) {
              throw letter.unreadable(
                  "its field "
                      + Excerpt.of(name)
                      + " has another type than in earlier letters; give the source a schema, or replay them apart");
            }
          });
    }
    TableSchema.Builder schema = TableSchema.builder();
    types.forEach((name, type) -> schema.column(Schemas.column(name, type)));
    return schema.build();
  }
}
