package io.cloudconnectors.datahub.source;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.model.GetCursorResult;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.Run;
import io.cloudconnectors.core.source.Throttled;
import io.cloudconnectors.datahub.client.Refusal;
import io.cloudconnectors.datahub.client.Setback;
import io.cloudconnectors.datahub.client.Shard;
import io.cloudconnectors.datahub.codec.Page;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one shard in order. Its sequence numbers have no gaps, so any gap is a loss. */
final class ShardCursor implements Cursor {
  /** The end of a shard that is read for as long as it is open. */
  static final long ENDLESS = Long.MAX_VALUE;

  private static final int MAX_PAGE_RECORDS = 1000;
  private static final int FIRST_PAGE_RECORDS = 16;
  private static final int PAGE_BYTES = 1 << 20;

  private final Shard shard;
  private final RecordDecoder decoder;
  private final int lifecycleDays;
  private final long end;
  private long next;
  private long time;
  private @Nullable String cursor;
  private @Nullable Page page;
  private int limit = FIRST_PAGE_RECORDS;

  ShardCursor(Shard shard, RecordDecoder decoder, int lifecycleDays, Position start, long end) {
    this.shard = shard;
    this.decoder = decoder;
    this.lifecycleDays = lifecycleDays;
    this.end = end;
    this.next = start.next();
    this.time = start.time();
  }

  @Override
  public Run fetch() throws IOException {
    try {
      return nextRun();
    } catch (Setback setback) {
      throw setback.kind() == Setback.Kind.THROTTLED ? new Throttled(setback) : setback;
    }
  }

  /** A new cursor would cost a throttled shard a seek and a small page more. */
  @Override
  public boolean outlivesFailures() {
    return true;
  }

  private Run nextRun() throws IOException {
    Run run = new Run();
    if (next == Position.UNKNOWN) {
      locate();
      return run.end(position(), Run.Next.MORE);
    }
    if (next >= end) {
      return run.end(position(), Run.Next.END);
    }
    Page current = page;
    if (current == null) {
      run.requested();
      current = nextPage();
    }
    if (current == null) {
      return run.end(position(), Run.Next.END);
    }
    if (!current.hasNext()) {
      return run.end(null, Run.Next.IDLE);
    }
    while (current.hasNext() && next < end && !run.isFull()) {
      current.next();
      if (current.sequence() > next) {
        throw shard.missed(next, current.sequence());
      } else if (current.sequence() < next) {
        throw new Refusal(
            "shard "
                + shard.id()
                + " gave record "
                + current.sequence()
                + " twice, as it may for topics that are written in the batch protocol");
      }
      decoder.decode(shard.id(), current, run);
      next++;
      time = current.systemTime();
    }
    page = current.hasNext() ? current : null;
    run.lagging(System.currentTimeMillis() - time);
    return run.end(position(), page == null ? Run.Next.YIELD : Run.Next.MORE);
  }

  private byte[] position() {
    return new Position(next, time).toBytes();
  }

  private void locate() throws IOException {
    GetCursorResult first =
        time == Position.UNKNOWN ? shard.oldest() : shard.since(time, lifecycleDays);
    cursor = first.getCursor();
    next = Math.max(0, first.getSequence());
  }

  /** Null at the end of a closed shard. */
  private @Nullable Page nextPage() throws IOException {
    Page fetched;
    try {
      fetched = shard.read(cursor == null ? shard.at(next).getCursor() : cursor, limit);
    } catch (Refusal refusal) {
      if (refusal.is(ErrorCode.INVALID_CURSOR, ErrorCode.SEEK_OUT_OF_RANGE)) {
        // Seeking by sequence number finds out whether anything was lost.
        cursor = null;
        throw refusal.asPassing();
      }
      throw refusal;
    }
    // A closed shard that is out of service for a moment answers like a drained one.
    if (fetched == null && shard.end() > next) {
      cursor = null;
      throw new IOException("shard " + shard.id() + " is closed, and withholds its last records");
    }
    if (fetched != null) {
      cursor = fetched.nextCursor();
      if (fetched.hasNext()) {
        long fitting = (long) PAGE_BYTES * fetched.count() / fetched.bytes();
        limit = (int) Math.max(1, Math.min(MAX_PAGE_RECORDS, fitting));
      }
    }
    return fetched;
  }
}
