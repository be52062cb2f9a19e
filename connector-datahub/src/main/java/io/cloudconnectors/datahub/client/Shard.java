package io.cloudconnectors.datahub.client;

import com.aliyun.datahub.client.common.ErrorCode;
import com.aliyun.datahub.client.model.CursorType;
import com.aliyun.datahub.client.model.GetCursorResult;
import com.aliyun.datahub.client.model.ShardState;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.datahub.codec.Page;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Finds places in one shard and reads from them. The service uses one error code for several
 * conditions, and this class finds out which of them holds.
 */
@RequiredArgsConstructor
public final class Shard {
  private static final long NO_PARAMETER = -1;

  private final TopicClient client;
  @Getter private final String id;

  /** Returns null once the shard is closed and the cursor is past its last record. */
  public @Nullable Page read(String cursor, int limit) throws IOException {
    // A shard that is only out of service for a moment answers with the same code as a drained one,
    // and may be closed just after. So the code counts only when the shard was closed before.
    try {
      return client.get(id, cursor, limit);
    } catch (ServiceFailure failure) {
      if (!failure.hasCode(ErrorCode.INVALID_SHARD_OPERATION) || !isClosed()) {
        throw failure;
      }
      return readClosed(cursor, limit);
    }
  }

  private @Nullable Page readClosed(String cursor, int limit) throws IOException {
    try {
      return client.get(id, cursor, limit);
    } catch (ServiceFailure failure) {
      if (failure.hasCode(ErrorCode.INVALID_SHARD_OPERATION)) {
        return null;
      }
      throw failure;
    }
  }

  private boolean isClosed() throws IOException {
    return client.shards().stream()
        .anyMatch(shard -> shard.getShardId().equals(id) && shard.getState() == ShardState.CLOSED);
  }

  public boolean hasRecords() throws IOException {
    Page page = read(oldest().getCursor(), 1);
    return page != null && page.hasNext();
  }

  /** The sequence number that the next record will get. */
  public long end() throws IOException {
    // LATEST points at the last record, and only a read tells whether there is one.
    GetCursorResult latest = client.seek(id, CursorType.LATEST, NO_PARAMETER);
    Page page = read(latest.getCursor(), 1);
    if (page == null || !page.hasNext()) {
      return Math.max(0, latest.getSequence());
    }
    page.next();
    return page.sequence() + 1;
  }

  public GetCursorResult oldest() throws IOException {
    return client.seek(id, CursorType.OLDEST, NO_PARAMETER);
  }

  /** Returns null if the shard has no such record. */
  public @Nullable GetCursorResult find(long sequence) throws IOException {
    return seekInRange(CursorType.SEQUENCE, sequence);
  }

  /** Fails if the record has expired. */
  public GetCursorResult at(long sequence) throws IOException {
    GetCursorResult found = find(sequence);
    if (found != null) {
      return found;
    }
    GetCursorResult oldest = oldest();
    if (oldest.getSequence() > sequence) {
      throw missed(sequence, oldest.getSequence());
    }
    if (Math.max(0, oldest.getSequence()) < sequence) {
      throw new ServiceFailure(
          ServiceFailure.Kind.FATAL,
          "shard "
              + id
              + " ends before record "
              + sequence
              + ", so the topic was replaced; start the job afresh");
    }
    return oldest;
  }

  /** The first record stored at or after the time, or the shard's end. */
  public GetCursorResult since(long millis, int lifecycleDays) throws IOException {
    long end = end();
    GetCursorResult found = seekInRange(CursorType.SYSTEM_TIME, millis);
    GetCursorResult oldest = oldest();
    if (found == null) {
      boolean beforeAll = oldest.getTimestamp() >= millis;
      found = beforeAll ? oldest : at(end);
    }
    long keptSince = System.currentTimeMillis() - TimeUnit.DAYS.toMillis(lifecycleDays);
    if (millis < keptSince
        && oldest.getSequence() > 0
        && found.getSequence() <= oldest.getSequence()) {
      throw new ServiceFailure(
          ServiceFailure.Kind.FATAL,
          "the records of shard "
              + id
              + " from "
              + Instant.ofEpochMilli(millis)
              + " up to record "
              + oldest.getSequence()
              + " have expired; choose a later start_timestamp, or start_mode = earliest");
    }
    return found;
  }

  /** The failure for records that expired before they were read. */
  public ServiceFailure missed(long wanted, long oldest) {
    return new ServiceFailure(
        ServiceFailure.Kind.FATAL,
        "records "
            + wanted
            + " to "
            + (oldest - 1)
            + " of shard "
            + id
            + " expired before they were read; to go on without them, start the job afresh with"
            + " start_mode = earliest");
  }

  private @Nullable GetCursorResult seekInRange(CursorType type, long parameter)
      throws IOException {
    try {
      return client.seek(id, type, parameter);
    } catch (ServiceFailure failure) {
      if (failure.hasCode(ErrorCode.SEEK_OUT_OF_RANGE)) {
        return null;
      }
      throw failure;
    }
  }
}
