package io.cloudconnectors.bench;

import io.cloudconnectors.testkit.Rows;
import java.io.IOException;
import java.util.List;

/**
 * One path, such as writing to DynamoDB, and all who run it.
 *
 * @param rows how many small rows keep our connector busy for about ten seconds
 */
public record Race(
    String service, Direction direction, long rows, Opener server, List<Contender> contenders) {
  /** A write is checked by the server; a read by the receipt that the contender leaves. */
  public enum Direction {
    WRITE,
    READ,
    /** A write of a few rows, which takes as long as its start-up. */
    START,
    /** From one table to another. */
    COPY,
    /** Catches up with a table's changes, where those are not how it is always read. */
    STREAM,
    /** Reads a table's export from S3. */
    EXPORT,
    /** Follows changes as they come, and writes them. */
    MIRROR;

    boolean isRead() {
      return this == READ || this == STREAM || this == EXPORT;
    }
  }

  /** Our part in this write with a thousand rows, beside the same job into Console. */
  Race start() {
    return new Race(
        service, Direction.START, 1_000, server, List.of(contenders.get(0), Contender.console()));
  }

  /** Starts a server that expects or serves these rows, and reports every data call. */
  public interface Opener {
    Server open(Rows rows, Calls calls) throws IOException;
  }
}
