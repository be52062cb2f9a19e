package io.cloudconnectors.datahub.source;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.model.GetCursorResult;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import io.cloudconnectors.datahub.client.Shard;
import io.cloudconnectors.datahub.client.TopicClient;
import io.cloudconnectors.datahub.codec.Page;
import io.cloudconnectors.datahub.codec.RowKinds;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard in order. Its sequence numbers have no gaps, so any gap is a loss. The records of
 * one batch share a number, and only what follows a record shows that its batch has ended. A new
 * cursor therefore begins at the last number that was read.
 */
final class ShardCursor implements Cursor {
  /** The end of a shard that is read for as long as it is open. */
  static final long ENDLESS = Long.MAX_VALUE;

  private static final int MAX_PAGE_RECORDS = 1000;
  private static final int FIRST_PAGE_RECORDS = 16;
  private static final int PAGE_BYTES = 1 << 20;

  private final Shard shard;
  private final TopicClient client;
  private RecordDecoder decoder;
  private final int lifecycleDays;
  private final long end;
  private long next;
  private long time;
  private int readOfLast;
  private boolean insideBatch;

  /** How many records the cursor is yet to pass over, because they have been read. */
  private int repeats;

  private @Nullable String cursor;
  private @Nullable Page page;
  private int limit = FIRST_PAGE_RECORDS;

  /** Whether the page stands at a record that is yet to be decoded. */
  private boolean putOff;

  ShardCursor(
      TopicClient client,
      String id,
      RecordDecoder decoder,
      int lifecycleDays,
      Position start,
      long end) {
    this.client = client;
    this.shard = new Shard(client, id);
    this.decoder = decoder;
    this.lifecycleDays = lifecycleDays;
    this.end = end;
    this.next = start.next();
    this.time = start.time();
    this.readOfLast = start.readOfLast();
    this.insideBatch = start.insideBatch();
  }

  /** A new cursor would cost a throttled shard a seek and a small page more. */
  @Override
  public boolean outlivesFailures() {
    return true;
  }

  @Override
  public RowBatch fetch(RowBatch batch) throws IOException {
    boolean first = next == Position.UNKNOWN;
    if (!first && next >= end && readOfLast == 0) {
      return batch.end(position(), RowBatch.Next.END);
    }
    Page current = page;
    if (current == null) {
      batch.requested();
      current = first ? firstPage() : nextPage();
    }
    if (current == null) {
      return batch.end(position(), RowBatch.Next.END);
    }
    if (!putOff && !current.hasNext()) {
      return endWithoutRecords(batch, first);
    }
    // The service may answer for an oldest record that has just expired with the one after it.
    boolean startsAnywhere = first && time == Position.UNKNOWN;
    boolean onlyRepeats = true;
    while (putOff || current.hasNext()) {
      if (!putOff) {
        current.next();
      }
      next = startsAnywhere ? Math.max(next, current.sequence()) : next;
      startsAnywhere = false;
      if (next >= end && current.sequence() >= end) {
        insideBatch = false;
        return batch.end(position(), RowBatch.Next.END);
      }
      // A first half that ends a page waits for the second, and the rows before it need not.
      putOff =
          batch.isFull()
              || (!current.hasNext()
                  && !batch.rows().isEmpty()
                  && RowKinds.isBefore(current.rowKind()));
      if (putOff) {
        break;
      }
      onlyRepeats &= !take(current, batch);
    }
    insideBatch = repeats > 0 ? insideBatch : putOff && current.sequence() == next - 1;
    page = putOff ? current : null;
    if (onlyRepeats && page == null) {
      // Such a page is no progress, and must not end the time that a failing read has.
      return fetch(batch);
    }
    batch.left(Math.max(0, end - next));
    batch.lagging(time == Position.UNKNOWN ? 0 : System.currentTimeMillis() - time);
    return batch.end(position(), page == null ? RowBatch.Next.YIELD : RowBatch.Next.MORE);
  }

  private RowBatch endWithoutRecords(RowBatch batch, boolean first) throws ServiceFailure {
    if (end == ENDLESS) {
      return batch.end(first ? position() : null, RowBatch.Next.IDLE);
    }
    if (next < end || insideBatch) {
      throw withheld();
    }
    return batch.end(position(), RowBatch.Next.END);
  }

  /** Seeking again finds out whether they have expired. */
  private ServiceFailure withheld() {
    cursor = null;
    return new ServiceFailure(
        ServiceFailure.Kind.TRANSIENT, "shard " + shard.id() + " withholds its last records");
  }

  /** Returns false if the record has been read before. */
  private boolean take(Page current, RowBatch batch) throws ServiceFailure {
    long sequence = current.sequence();
    if (sequence == next) {
      next++;
      batch.covered(batch.covered() + 1);
      readOfLast = 0;
      repeats = 0;
    } else if (sequence > next) {
      throw shard.missed(next, sequence);
    } else if (sequence < next - 1 || readOfLast == 0) {
      throw new ServiceFailure(
          ServiceFailure.Kind.FATAL,
          "shard " + shard.id() + " gave record " + sequence + " where " + next + " was due");
    } else if (repeats > 0) {
      repeats--;
      return false;
    }
    if (current.isUnopenedBatch()) {
      throw new ServiceFailure(
          ServiceFailure.Kind.FATAL,
          "record "
              + sequence
              + " of shard "
              + shard.id()
              + " came as a frame of the batch protocol, which cannot be read; have its writer use the protobuf protocol");
    }
    while (!decoder.decode(shard.id(), current, readOfLast, batch)) {
      decoder = decoder.widened(client);
    }
    batch.appended(decoder.appended());
    readOfLast++;
    time = current.systemTime();
    return true;
  }

  private byte[] position() {
    return new Position(next, time, readOfLast, insideBatch).toBytes();
  }

  /**
   * The start holds only once its page has come, since the oldest record may expire at any moment.
   */
  private @Nullable Page firstPage() throws IOException {
    GetCursorResult first =
        time == Position.UNKNOWN ? shard.oldest() : shard.since(time, lifecycleDays);
    cursor = first.getCursor();
    next = Math.max(0, first.getSequence());
    try {
      return next >= end ? null : nextPage();
    } catch (IOException e) {
      next = Position.UNKNOWN;
      throw e;
    }
  }

  /** Returns null if nothing is left of the range. */
  private @Nullable String seek() throws IOException {
    GetCursorResult last = readOfLast == 0 ? null : shard.find(next - 1);
    if (last != null) {
      repeats = readOfLast;
      return last.getCursor();
    }
    if (insideBatch) {
      throw shard.missed(next - 1, Math.max(next, shard.oldest().getSequence()));
    }
    repeats = 0;
    readOfLast = 0;
    return next >= end ? null : shard.at(next).getCursor();
  }

  /** Returns null at the end of a closed shard, or of the range. */
  private @Nullable Page nextPage() throws IOException {
    Page fetched;
    try {
      String from = cursor == null ? seek() : cursor;
      if (from == null) {
        return null;
      }
      fetched = shard.read(from, limit);
    } catch (ServiceFailure failure) {
      if (failure.hasCode(ErrorCode.INVALID_CURSOR, ErrorCode.SEEK_OUT_OF_RANGE)) {
        // Seeking by sequence number finds out whether anything was lost.
        cursor = null;
        throw failure.as(ServiceFailure.Kind.TRANSIENT);
      }
      throw failure;
    }
    // A closed shard that is out of service for a moment answers like a drained one.
    if (fetched == null && (insideBatch || Math.min(end, shard.end()) > next)) {
      throw withheld();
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
