package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Run;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.StreamClient;
import io.cloudconnectors.dynamodb.client.TableAddress;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard. No iterator starts at a time, so the records before the origin are read and left
 * out.
 */
final class ShardCursor implements Cursor {
  /**
   * A stretch of a shard without records reads as empty pages, just as its tip does. A cursor that
   * is behind gets one empty page without a pause for so many seconds of its lag.
   */
  private static final int SECONDS_PER_EMPTY_PAGE = 20;

  /** A shard is open for about four hours. */
  private static final int MOST_EMPTY_PAGES = 4 * 3600 / SECONDS_PER_EMPTY_PAGE;

  private final StreamClient stream;
  private final ChangeLayout layout;
  private final String shard;
  private final long since;
  private final long opened;

  /** Of the last record that was read; null before the first. */
  private @Nullable String sequence;

  /** Of that record; never before {@link #since} once a record has been emitted. */
  private long time;

  private @Nullable String iterator;
  private @Nullable RecordPage page;
  private long pageTime;
  private boolean pageHadRecords;
  private int emptyPages;

  /** Since when empty pages have been counted, by the service's clock. */
  private long emptySince;

  ShardCursor(StreamClient stream, Origin origin, ChangeLayout layout, Split split) {
    this.stream = stream;
    this.layout = layout;
    this.shard = split.name();
    this.since = origin.since().getEpochSecond();
    this.opened = origin.opening(shard).getEpochSecond();
    if (split.position() != null) {
      Position start = Position.fromBytes(split.position());
      time = start.time();
      sequence = start.sequence();
    }
  }

  @Override
  public Run fetch() throws IOException {
    Run run = new Run();
    RecordPage records = page == null ? nextPage(run) : page;
    // If the page cannot be read, an iterator after the last run takes over.
    page = null;
    iterator = null;
    String last = null;
    long lastTime = time;
    while (!run.isFull() && records.next(lastTime < since ? since : 0)) {
      last = records.sequence();
      lastTime = Math.max(lastTime, records.time());
      // Times are approximate: only a shard's first records are left out, never one in between.
      if (lastTime >= since) {
        records.addTo(run, stream.table());
      }
    }
    byte[] position = null;
    if (last != null) {
      sequence = last;
      time = lastTime;
      position = new Position(time, last).toBytes();
      pageHadRecords = true;
      run.lagging(TimeUnit.SECONDS.toMillis(pageTime - time));
    }
    if (run.isFull()) {
      page = records;
      return run.end(position, Run.Next.MORE);
    }
    iterator = records.nextIterator();
    return run.end(position, iterator == null ? Run.Next.END : pace());
  }

  /** Its iterator may be past many empty pages, which a new cursor would have to read again. */
  @Override
  public boolean outlivesFailures() {
    return true;
  }

  private Run.Next pace() {
    if (pageHadRecords) {
      emptyPages = 0;
      return Run.Next.YIELD;
    }
    if (emptyPages == 0) {
      emptySince = pageTime;
    }
    long lag = emptySince - Math.max(time, opened);
    emptyPages = Math.min(emptyPages + 1, MOST_EMPTY_PAGES + 1);
    return emptyPages <= Math.min(MOST_EMPTY_PAGES, lag / SECONDS_PER_EMPTY_PAGE)
        ? Run.Next.YIELD
        : Run.Next.IDLE;
  }

  private RecordPage nextPage(Run run) throws IOException {
    run.requested();
    pageHadRecords = false;
    try {
      byte[] reply = iterator == null ? null : stream.records(iterator);
      if (reply == null) {
        iterator = seek();
        reply = stream.records(iterator);
      }
      if (reply == null) {
        throw new IOException("a new iterator had already expired");
      }
      pageTime = stream.serviceTime().getEpochSecond();
      return new RecordPage(reply, layout);
    } catch (StreamClient.Trimmed e) {
      if (time >= since) {
        throw missed(
            stream.table(),
            shard,
            "after " + Instant.ofEpochSecond(time) + " (sequence number " + sequence + ")");
      }
      requireOwedChangesKept();
      // Only records that are left out anyway have gone.
      sequence = null;
      iterator = null;
      throw new IOException("shard " + shard + " is being trimmed", e);
    }
  }

  private String seek() throws IOException, StreamClient.Trimmed {
    emptyPages = 0;
    String found = stream.iterator(shard, sequence);
    if (sequence == null) {
      requireOwedChangesKept();
    }
    return found;
  }

  /** From the oldest record, the service would pass over what it has trimmed without a word. */
  private void requireOwedChangesKept() {
    Instant owed = Instant.ofEpochSecond(Math.max(since, opened));
    if (owed.plus(Origin.RETENTION).isBefore(stream.serviceTime())) {
      throw missed(stream.table(), shard, "after " + owed);
    }
  }

  static ConnectorException missed(TableAddress table, String shard, String when) {
    return ConnectorException.failedCall(
        "Cannot read the stream of "
            + table
            + ": the changes in shard "
            + shard
            + " "
            + when
            + " were missed, since DynamoDB keeps them for 24 hours; start the job afresh with read_mode = snapshot_and_stream",
        null);
  }
}
