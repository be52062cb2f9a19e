package io.cloudconnectors.core.report;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.value.Json;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;

/** One task's file of bad rows: a JSON line for each, made when the first comes. Thread-safe. */
@Slf4j
public final class DeadLetters implements AutoCloseable {

  private final BadRowPolicy policy;
  private final Meters meters;

  /** It is null if a bad row fails the job. */
  private final @Nullable Path file;

  /** This is not a channel, which an interrupt would close. */
  private @Nullable RandomAccessFile out;

  private long rows;
  private long syncedRows;

  /** Fails at once if nothing could be recorded. The task is like "AmazonDynamoDB sink". */
  public DeadLetters(BadRowPolicy policy, String task, Meters meters) {
    this.policy = policy;
    this.meters = meters;
    String directory = policy.directory();
    this.file =
        directory == null
            ? null
            : ReportFiles.newFile(BadRowPolicy.DEAD_LETTER_PATH, directory, task);
  }

  /**
   * Records a bad row, or throws its failure if it is no bad row or the policy does not allow it.
   *
   * @param row writes the row's members into the letter's object
   */
  public synchronized void add(ConnectorException failure, Json.Content row, Tally tally) {
    if (file == null || failure.code() != ConnectorException.Code.BAD_ROW) {
      throw failure;
    }
    if (rows >= policy.maxRows()) {
      throw ConnectorException.badRow(
          "More than "
              + policy.maxRows()
              + " bad rows (max_bad_rows); the next: "
              + failure.reason());
    }
    byte[] line =
        ReportFiles.line(json -> {
          json.writeStringField("time", Instant.now().toString());
          json.writeStringField("reason", failure.reason());
          row.writeTo(json);
        });
    try {
      if (out == null) {
        out = new RandomAccessFile(file.toFile(), "rw");
        log.warn("Recording bad rows in {}. The first: {}", file, failure.reason());
      }
      append(out, line);
    } catch (IOException e) {
      throw unwritable(e);
    }
    rows++;
    tally.recorded(file.toString());
    meters.add(Meters.Meter.BAD_ROWS, 1);
  }

  /** A full disk takes a part of the line, which would make the file unreadable as JSON lines. */
  private static void append(RandomAccessFile out, byte[] line) throws IOException {
    long whole = out.length();
    try {
      out.seek(whole);
      out.write(line);
    } catch (IOException e) {
      out.setLength(whole);
      throw e;
    }
  }

  /** Returns when every letter is on disk. */
  public synchronized void sync() {
    if (out == null || file == null || syncedRows == rows) {
      return;
    }
    try {
      out.getFD().sync();
      if (syncedRows == 0 && File.separatorChar == '/') {
        // The file's name is in its directory. Windows cannot open one, and has no need to.
        try (FileChannel directory = FileChannel.open(file.getParent())) {
          directory.force(true);
        }
      }
      syncedRows = rows;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public synchronized void close() {
    if (out != null) {
      try {
        out.close();
      } catch (IOException e) {
        throw unwritable(e);
      } finally {
        out = null;
      }
    }
  }

  private ConnectorException unwritable(IOException cause) {
    return ConnectorException.failedCall(
        "Cannot record a bad row in " + file + ": " + cause, cause);
  }
}
