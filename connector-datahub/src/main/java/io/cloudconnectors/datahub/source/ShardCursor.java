package io.cloudconnectors.datahub.source;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.model.GetCursorResult;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.datahub.client.Shard;
import io.cloudconnectors.datahub.codec.Page;
import io.cloudconnectors.datahub.codec.RowKinds;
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

  /** Whether the page stands at a record that is yet to be decoded. */
  private boolean putOff;

  ShardCursor(Shard shard, RecordDecoder decoder, int lifecycleDays, Position start, long end) {
    this.shard = shard;
    this.decoder = decoder;
    this.lifecycleDays = lifecycleDays;
    this.end = end;
    this.next = start.next();
    this.time = start.time();
  }

  /** A new cursor would cost a throttled shard a seek and a small page more. */
  @Override
  public boolean outlivesFailures() {
    return true;
  }

  @Override
  public RowBatch fetch(RowBatch batch) throws IOException {
    if (next == Position.UNKNOWN) {
      locate();
      return batch.end(position(), RowBatch.Next.MORE);
    }
    if (next >= end) {
      return batch.end(position(), RowBatch.Next.END);
    }
    Page current = page;
    if (current == null) {
      batch.requested();
      current = nextPage();
    }
    if (current == null) {
      return batch.end(position(), RowBatch.Next.END);
    }
    if (!putOff && !current.hasNext()) {
      return batch.end(null, RowBatch.Next.IDLE);
    }
    while ((putOff || current.hasNext()) && next < end && !batch.isFull()) {
      if (!putOff) {
        current.next();
      }
      // A first half that ends a page waits for the second, and the rows before it need not.
      putOff =
          !current.hasNext() && !batch.rows().isEmpty() && RowKinds.isBefore(current.rowKind());
      if (putOff) {
        break;
      }
      if (current.sequence() > next) {
        throw shard.missed(next, current.sequence());
      } else if (current.sequence() < next) {
        throw new ServiceFailure(
            ServiceFailure.Kind.FATAL,
            "shard "
                + shard.id()
                + " gave record "
                + current.sequence()
                + " twice, as it may for topics that are written in the batch protocol");
      }
      decoder.decode(shard.id(), current, batch);
      next++;
      time = current.systemTime();
    }
    page = putOff || current.hasNext() ? current : null;
    batch.lagging(System.currentTimeMillis() - time);
    return batch.end(position(), page == null ? RowBatch.Next.YIELD : RowBatch.Next.MORE);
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

  /** Returns null at the end of a closed shard. */
  private @Nullable Page nextPage() throws IOException {
    Page fetched;
    try {
      fetched = shard.read(cursor == null ? shard.at(next).getCursor() : cursor, limit);
    } catch (ServiceFailure failure) {
      if (failure.hasCode(ErrorCode.INVALID_CURSOR, ErrorCode.SEEK_OUT_OF_RANGE)) {
        // Seeking by sequence number finds out whether anything was lost.
        cursor = null;
        throw failure.as(ServiceFailure.Kind.TRANSIENT);
      }
      throw failure;
    }
    // A closed shard that is out of service for a moment answers like a drained one.
    if (fetched == null && shard.end() > next) {
      cursor = null;
      throw new ServiceFailure(
          ServiceFailure.Kind.TRANSIENT,
          "shard " + shard.id() + " is closed, and withholds its last records");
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
