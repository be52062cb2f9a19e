package io.cloudconnectors.bigtable.stream;

import com.google.bigtable.v2.ReadChangeStreamResponse;
import com.google.cloud.bigtable.data.v2.stub.changestream.ChangeStreamRecordMerger;
import io.cloudconnectors.bigtable.client.ChangeStreams;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.source.Cursor;
import io.cloudconnectors.core.source.RowBatch;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition with one call. It takes only the messages that have come, so an idle
 * partition holds no thread.
 */
final class PartitionCursor implements Cursor {
  /**
   * The service sends a heartbeat every five seconds. Google's client too gives a stream up after
   * this.
   */
  private static final long LONGEST_SILENCE = TimeUnit.MINUTES.toNanos(1);

  private final ChangeStreams.Call call;
  private final ChangeStreamRecordMerger<StreamRecord> merger = StreamRecord.merger();
  private final ChangeRows rows;
  private final Consumer<PartitionCursor> closed;
  private final long longestSilence;
  private final Bookmark start;

  // These four are the parts of the bookmark as it is now.
  private @Nullable String token;
  private long watermark;
  private long latestCommit;
  private String cluster;

  private long heardAt = Ticker.now();
  private byte[] position;
  private ReadChangeStreamResponse.@Nullable CloseStream close;

  PartitionCursor(
      TableClient client, Bookmark start, ChangeRows rows, Consumer<PartitionCursor> closed) {
    this.start = start;
    this.position = start.toBytes();
    this.rows = rows;
    this.closed = closed;
    this.watermark = start.watermark();
    this.latestCommit = start.latestCommit();
    this.cluster = start.cluster();
    this.longestSilence =
        Math.min(
            LONGEST_SILENCE,
            TimeUnit.MILLISECONDS.toNanos(
                    Math.max(client.address().retries().timeoutMillis(), 20_000))
                / 2);
    this.call = client.changeStreams().open(start.request());
  }

  /**
   * A failure takes the batch with it, and a new cursor reads those changes again. So once there
   * are some, it is left for the next fetch.
   */
  @Override
  public RowBatch fetch(RowBatch batch) throws IOException {
    if (!rows.owed().isEmpty()) {
      return finish(batch);
    }
    boolean moved = false;
    while (close == null
        && !batch.isFull()
        && !rows.owed().isFull()
        && (!moved || !call.hasEnded())) {
      CompletionStage<?> arrival = call.arrival();
      if (arrival != null && !moved) {
        return awaitMore(batch, arrival);
      }
      if (arrival != null) {
        break;
      }
      StreamRecord record = read();
      if (record != null && record.close() != null) {
        close = record.close();
      } else if (record != null) {
        take(record, batch);
        moved = true;
      }
    }
    return finish(batch);
  }

  private RowBatch awaitMore(RowBatch batch, CompletionStage<?> arrival) throws ServiceFailure {
    if (Ticker.now() - heardAt > longestSilence) {
      throw new ServiceFailure(
          ServiceFailure.Kind.TRANSIENT, "a partition of the change stream has fallen silent");
    }
    return batch.listening(arrival);
  }

  /** Returns null if the message leaves its record unfinished. */
  private @Nullable StreamRecord read() throws IOException {
    byte[] message;
    try {
      message = call.next();
    } catch (ServiceFailure failure) {
      throw failure.mayPass()
          ? failure
          : new ServiceFailure(
              ServiceFailure.Kind.FATAL,
              "its change stream cannot be read from "
                  + Instant.ofEpochMilli(watermark / 1000)
                  + " on: "
                  + failure.getMessage()
                  + ChangeStreamTable.START_AFRESH);
    }
    if (message == null) {
      throw new ServiceFailure(
          ServiceFailure.Kind.TRANSIENT,
          "a partition's stream ended without saying where to go on");
    }
    heardAt = Ticker.now();
    merger.push(ReadChangeStreamResponse.parseFrom(message));
    return merger.hasFullFrame() ? merger.pop() : null;
  }

  /** Only one cluster's changes of a key come in the order of their commits. */
  private void take(StreamRecord record, RowBatch batch) {
    if (!record.key().isEmpty()) {
      cluster = Bookmark.both(cluster, record.cluster());
      rows.add(
          record, cluster.equals(Bookmark.SEVERAL) && record.commitMicros() <= latestCommit, batch);
      latestCommit = Math.max(latestCommit, record.commitMicros());
    }
    token = record.token();
    watermark = Math.max(watermark, record.watermarkMicros());
  }

  /** The position moves on only with the batch that has the last owed row. */
  private RowBatch finish(RowBatch batch) throws IOException {
    rows.owed().give(batch, (key, cells) -> rows.addStored(key, cells, batch));
    batch.lagging(System.currentTimeMillis() - watermark / 1000);
    if (rows.owed().isEmpty()) {
      if (close != null) {
        return batch.endWith(Partitions.successors(bookmark(), close));
      }
      position = bookmark().toBytes();
    }
    return batch.end(position, RowBatch.Next.YIELD);
  }

  private Bookmark bookmark() {
    Bookmark progress = new Bookmark(start.request(), watermark, latestCommit, cluster);
    return token == null
        ? progress
        : progress.resumed(
            start.range(), Collections.singletonList(Bookmark.token(start.range(), token)));
  }

  @Override
  public void close() {
    closed.accept(this);
    call.close();
  }
}
