package io.cloudconnectors.dynamodb.stream;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.core.source.Split;
import io.cloudconnectors.dynamodb.client.StreamClient;
import io.cloudconnectors.dynamodb.client.TableAddress;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard. No iterator starts at a time, so unless the plan has one at the job's start, the
 * records before that are read and left out.
 */
final class ShardCursor implements Cursor {
  /** A page ends at 1,000 records or about 1 MB. */
  private static final int FULL_PAGE_RECORDS = 1000;

  private static final int FULL_PAGE_BYTES = 1 << 20;

  /**
   * Records' times are approximate, so only one that is older than this, beyond the interval, shows
   * a backlog.
   */
  private static final int BACKLOG_SECONDS = 5;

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
  private final StreamOptions options;
  private final String action;

  /** This is the sequence number of the last record that was read, and null before the first. */
  private @Nullable String sequence;

  /**
   * This is that record's time. It is never before {@link #since} once a record has been emitted.
   */
  private long time;

  private @Nullable String iterator;
  private @Nullable RecordPage page;
  private long pageTime;
  private int pageRecords;
  private int pageBytes;
  private long calledAt;

  /** A cursor that has caught up makes no call before this time, since each is billed. */
  private long nextCallAt = Ticker.AT_ONCE;

  private int emptyPages;

  /** Empty pages have been counted since this time, by the service's clock. */
  private long emptySince;

  /** The tip is an iterator at the start, if there is one. */
  ShardCursor(
      StreamClient stream,
      StreamStart start,
      ChangeLayout layout,
      Split split,
      @Nullable String tip,
      StreamOptions options) {
    this.options = options;
    this.action = "read the stream of " + stream.table();
    this.stream = stream;
    this.layout = layout;
    this.shard = split.name();
    this.since = start.since().getEpochSecond();
    this.opened = start.opening(shard).getEpochSecond();
    if (split.position() != null) {
      Position last = Position.fromBytes(split.position());
      time = last.time();
      sequence = last.sequence();
    } else if (tip != null) {
      iterator = tip;
      time = since;
    }
  }

  @Override
  public RowBatch fetch(RowBatch batch) throws IOException {
    long now = Ticker.now();
    if (now < nextCallAt) {
      return batch.pauseFor(nextCallAt - now);
    }
    RecordPage records = page == null ? nextPage(batch) : page;
    // If the page cannot be read, an iterator after the last batch takes over.
    page = null;
    iterator = null;
    String last = null;
    long lastTime = time;
    while (!batch.isFull() && records.next(lastTime < since ? since : 0)) {
      last = records.sequence();
      pageRecords++;
      lastTime = Math.max(lastTime, records.time());
      // Times are approximate: only a shard's first records are left out, never one in between.
      if (lastTime >= since) {
        records.addTo(batch, action);
      }
    }
    byte[] position = null;
    if (last != null) {
      sequence = last;
      time = lastTime;
      position = new Position(time, last).toBytes();

      batch.lagging(TimeUnit.SECONDS.toMillis(pageTime - time));
    }
    if (batch.isFull()) {
      page = records;
      return batch.end(position, RowBatch.Next.MORE);
    }
    iterator = records.nextIterator();
    return batch.end(position, iterator == null ? RowBatch.Next.END : pace());
  }

  /** Its iterator may be past many empty pages, which a new cursor would have to read again. */
  @Override
  public boolean outlivesFailures() {
    return true;
  }

  private RowBatch.Next pace() {
    if (isBehind()) {
      return RowBatch.Next.YIELD;
    }
    nextCallAt = calledAt + options.pollInterval().toNanos();
    return pageRecords > 0 ? RowBatch.Next.YIELD : RowBatch.Next.IDLE;
  }

  private boolean isBehind() {
    if (pageRecords > 0) {
      emptyPages = 0;
      return pageRecords >= FULL_PAGE_RECORDS
          || pageBytes >= FULL_PAGE_BYTES / 2
          || pageTime - time
              > BACKLOG_SECONDS
                  + TimeUnit.MILLISECONDS.toSeconds(options.pollInterval().toMillis());
    }
    if (emptyPages == 0) {
      emptySince = pageTime;
    }
    long lag = emptySince - Math.max(time, opened);
    emptyPages = Math.min(emptyPages + 1, MOST_EMPTY_PAGES + 1);
    return emptyPages <= Math.min(MOST_EMPTY_PAGES, lag / SECONDS_PER_EMPTY_PAGE);
  }

  private RecordPage nextPage(RowBatch batch) throws IOException {
    batch.requested();
    pageRecords = 0;
    calledAt = Ticker.now();
    try {
      byte[] reply = iterator == null ? null : stream.records(iterator);
      if (reply == null) {
        iterator = seek();
        reply = stream.records(iterator);
      }
      if (reply == null) {
        throw new ServiceFailure(
            ServiceFailure.Kind.TRANSIENT, "a new iterator had already expired");
      }
      pageTime = stream.serviceTime().getEpochSecond();
      pageBytes = reply.length;
      return new RecordPage(reply, layout, options);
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
      throw new ServiceFailure(
          ServiceFailure.Kind.TRANSIENT, "shard " + shard + " is being trimmed");
    }
  }

  private String seek() throws IOException, StreamClient.Trimmed {
    emptyPages = 0;
    if (sequence == null) {
      time = 0;
    }
    String found = stream.iterator(shard, sequence);
    if (sequence == null) {
      requireOwedChangesKept();
    }
    return found;
  }

  /** From the oldest record, the service would pass over what it has trimmed without a word. */
  private void requireOwedChangesKept() {
    Instant owed = Instant.ofEpochSecond(Math.max(since, opened));
    if (owed.plus(StreamStart.RETENTION).isBefore(stream.serviceTime())) {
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
