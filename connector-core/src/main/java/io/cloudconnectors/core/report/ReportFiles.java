package io.cloudconnectors.core.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.option.JobOptions;
import io.cloudconnectors.core.value.Json;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.seatunnel.api.configuration.Option;

/** Finds the place for a task's file in a directory that an option names. */
public final class ReportFiles {
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private ReportFiles() {}

  /** The option's directory, which must be on a file system of the machine that uses it. */
  public static String directory(JobOptions options, Option<String> option) {
    String path = options.get(option).replaceFirst("(?i)^file://", "");
    if (path.contains("://")) {
      throw options.invalid(
          "option "
              + option.key()
              + " must be a directory that the workers have mounted, not a URL");
    }
    return path;
  }

  /**
   * A new name for each attempt, so that a restarted task never overwrites its earlier file. Fails
   * at once if nothing could be written there.
   */
  public static Path newFile(Option<String> option, String directory, String task) {
    try {
      Path path = Paths.get(directory).toAbsolutePath();
      if (!Files.isDirectory(path)) {
        Files.createDirectories(path);
      }
      if (!Files.isWritable(path)) {
        throw new AccessDeniedException(directory);
      }
      return path.resolve(task.replace(' ', '-') + "-" + UUID.randomUUID() + ".jsonl");
    } catch (IOException | InvalidPathException e) {
      throw ConnectorException.invalidJob(
          "Cannot write to " + option.key() + " " + Excerpt.quoted(directory) + ": " + e);
    }
  }

  /**
   * One line of JSON. Half a surrogate pair is escaped: it can be why a row is bad, and UTF-8 would
   * make a question mark of it.
   */
  @SuppressWarnings("JdkObsolete") // Java 8's Matcher takes no StringBuilder.
  public static byte[] line(Json.Content members) {
    Matcher lone =
        LONE_SURROGATE.matcher(
            Json.text(json -> {
              json.writeStartObject();
              members.writeTo(json);
              json.writeEndObject();
            }));
    StringBuffer escaped = new StringBuffer();
    while (lone.find()) {
      lone.appendReplacement(escaped, Matcher.quoteReplacement(Excerpt.of(lone.group())));
    }
    return lone.appendTail(escaped).append('\n').toString().getBytes(UTF_8);
  }
}
