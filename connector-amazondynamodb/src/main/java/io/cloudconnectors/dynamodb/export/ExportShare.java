package io.cloudconnectors.dynamodb.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.source.Split;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * The files that one split reads of an export: one, and every so many after it. Where the files are
 * known when the job starts, that is one file.
 */
@Value
class ExportShare {
  private static final Pattern TEXT = Pattern.compile("export (\\d+) (\\d+) (\\d+) (.+)");

  int first;
  int step;

  /** How many items they have; 0 if that is not known yet. */
  long items;

  String arn;

  /** Checkpoints keep it as text. */
  Split split(String name) {
    return Split.of(
        name, ("export " + first + " " + step + " " + items + " " + arn).getBytes(UTF_8));
  }

  /** Returns null for any other split. */
  static @Nullable ExportShare of(Split split) {
    Matcher parts = TEXT.matcher(new String(split.range(), UTF_8));
    return parts.matches()
        ? new ExportShare(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Long.parseLong(parts.group(3)),
            parts.group(4))
        : null;
  }
}
