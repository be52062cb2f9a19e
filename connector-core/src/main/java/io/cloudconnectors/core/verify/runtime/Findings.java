package io.cloudconnectors.core.verify.runtime;

import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.report.ReportFiles;
import io.cloudconnectors.core.verify.Comparison;
import io.cloudconnectors.core.verify.VerifyOptions;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import lombok.Getter;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/**
 * What one task has found to differ. A later row of a key may overrule a finding, so they wait in a
 * temporary file, and those that still hold at the end are reported. One thread at a time uses it.
 */
@Slf4j
final class Findings implements AutoCloseable {
  private static final int LOGGED = 5;

  private final String table;

  /** It is null if the job wants no report. */
  @Getter private final @Nullable Path report;

  private @Nullable ScratchFile file;
  private @Nullable DataOutputStream spool;
  private long records;

  /** Tells whether a finding is the last of its key. */
  interface Standing {
    boolean holds(KeyHash key, long record);
  }

  Findings(String table, String task, @Nullable String directory) {
    this.table = table;
    this.report =
        directory == null ? null : ReportFiles.newFile(VerifyOptions.REPORT_PATH, directory, task);
  }

  /** Returns the number of the finding's record. */
  long add(KeyHash key, Comparison comparison) throws IOException {
    if (spool == null) {
      file = new ScratchFile();
      spool =
          new DataOutputStream(
              new BufferedOutputStream(new FileOutputStream(file.content().getFD())));
    }
    String finding = Verdict.findingOf(comparison).name().toLowerCase(Locale.ROOT);
    spool.writeLong(key.high());
    spool.writeLong(key.low());
    spool.writeUTF(describe(finding, comparison));
    List<Comparison.Difference> reported =
        report == null ? Collections.emptyList() : comparison.differences();
    spool.writeInt(reported.size());
    for (Comparison.Difference difference : reported) {
      byte[] line = line(finding, comparison.key(), difference);
      spool.writeInt(line.length);
      spool.write(line);
    }
    return ++records;
  }

  private static String describe(String finding, Comparison comparison) {
    Comparison.Difference first = comparison.differences().get(0);
    String row = "key " + Excerpt.of(comparison.key()) + " is " + finding;
    return first.field() == null
        ? row + (comparison.expected() ? "" : ": it was to be deleted")
        : row
            + ": field "
            + Excerpt.of(first.field())
            + ", expected "
            + Excerpt.of(first.expected())
            + ", found "
            + Excerpt.of(first.found());
  }

  private byte[] line(String finding, String key, Comparison.Difference difference) {
    return ReportFiles.line(json -> {
      json.writeStringField("table", table);
      json.writeStringField("finding", finding);
      json.writeFieldName("key");
      json.writeRawValue(key);
      json.writeStringField("field", difference.field());
      json.writeFieldName("expected");
      json.writeRawValue(String.valueOf(difference.expected()));
      json.writeFieldName("found");
      json.writeRawValue(String.valueOf(difference.found()));
    });
  }

  /** Writes the findings that still hold to the report, and logs the first few. */
  void publish(Standing standing) throws IOException {
    if (spool == null || file == null) {
      return;
    }
    spool.flush();
    file.content().seek(0);
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(new FileInputStream(file.content().getFD())));
    int found = 0;
    try (OutputStream out =
        report == null ? null : new BufferedOutputStream(new FileOutputStream(report.toFile()))) {
      for (long record = 1; record <= records && (out != null || found < LOGGED); record++) {
        boolean holds = standing.holds(new KeyHash(in.readLong(), in.readLong()), record);
        String description = in.readUTF();
        if (holds && found < LOGGED) {
          found++;
          log.warn("In {}, {}", table, description);
        }
        for (int lines = in.readInt(); lines > 0; lines--) {
          byte[] line = new byte[in.readInt()];
          in.readFully(line);
          if (holds && out != null) {
            out.write(line);
          }
        }
      }
    }
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
