package io.cloudconnectors.core.source;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.value.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import lombok.Getter;
import lombok.Setter;
import org.apache.seatunnel.api.table.catalog.Column;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * A few consecutive rows of a split. They are emitted together with the move to their position, so
 * no checkpoint falls among them. A cursor adds rows until the batch is full or it has no more at
 * hand, and then ends it.
 */
@Getter
public final class RowBatch {
  public static final int MAX_ROWS = 256;
  private static final int MAX_HEAP_BYTES = 512 << 10;

  /** What the cursor expects of its next fetch. */
  public enum Next {
    /** There are more rows, and the cursor keeps its turn. */
    MORE,
    /** There are more rows, but the cursor holds none in memory, so another split may go first. */
    YIELD,
    /** The split has no more rows for now, and is asked again after a pause. */
    IDLE,
    /** See {@link RowBatch#pauseFor}. */
    PAUSED,
    /** See {@link RowBatch#awaiting}. */
    AWAITING,
    /** See {@link RowBatch#listening}. */
    LISTENING,
    /** The split has ended. */
    END
  }

  private final int mostRows;
  private final List<SeaTunnelRow> rows = new ArrayList<>();
  private final List<BadRecord> badRecords = new ArrayList<>();
  private byte @Nullable [] position;
  private Next next = Next.MORE;
  private long pauseNanos;
  private @Nullable CompletionStage<?> arrival;
  private List<Split> successors = Collections.emptyList();

  /**
   * The columns that the table has gained since it was planned. Any of the rows may end with the
   * first few of them.
   */
  @Setter private List<Column> appended = Collections.emptyList();

  /** An estimate of what the decoded rows take. */
  private long heapBytes = 64;

  private long wireBytes;
  private int requests;
  private double consumedUnits;
  private long lagMillis;

  /** How much of the split's {@link SourceTable#size} this batch has covered. */
  @Setter private long covered;

  /** How much is left after it, if the cursor knows that better than the size did; otherwise -1. */
  @Setter private long left = -1;

  public RowBatch() {
    this(MAX_ROWS);
  }

  /**
   * Makes a batch that is full sooner, because a slow sink could not take more between checkpoints.
   */
  public RowBatch(int mostRows) {
    this.mostRows = Math.min(mostRows, MAX_ROWS);
  }

  /** Adds a row that took about so many bytes on the wire. */
  public void add(SeaTunnelRow row, long bytes) {
    rows.add(row);
    wireBytes += bytes;
    heapBytes += 64 + 24L * row.getArity() + 2 * bytes;
  }

  /**
   * Takes the place of a row that cannot be converted; the job decides whether that fails it.
   *
   * @param record writes the whole record, as the service holds it, as one JSON value
   */
  public void reject(ConnectorException badRow, Json.Content record) {
    String json = Json.text(record);
    badRecords.add(new BadRecord(badRow, json));
    heapBytes += 4096 + 2L * json.length();
  }

  /**
   * Says that the cursor had to hold so many bytes at once for these rows, so that fewer cursors
   * run together.
   */
  public void held(long bytes) {
    heapBytes = Math.max(heapBytes, bytes);
  }

  /** Counts a request that was made for this batch. */
  public void requested() {
    requests++;
  }

  /** Counts what a request cost, if the service says. */
  public void consumed(double units) {
    consumedUnits += units;
  }

  /** Says how long ago the last change in this batch was made. */
  public void lagging(long millis) {
    lagMillis = Math.max(0, millis);
  }

  public boolean isFull() {
    return (rows.size() >= mostRows || heapBytes >= MAX_HEAP_BYTES) && !endsInsideAnUpdate();
  }

  /**
   * A sink must take an UPDATE_BEFORE for a delete if another split's row follows it. One that
   * follows another UPDATE_BEFORE has lost its other half already, which bounds the wait.
   */
  public boolean endsInsideAnUpdate() {
    return isBefore(rows.size() - 1) && !isBefore(rows.size() - 2) && rows.size() < 8 * MAX_ROWS;
  }

  private boolean isBefore(int index) {
    return index >= 0 && rows.get(index).getRowKind() == RowKind.UPDATE_BEFORE;
  }

  /** Joins to this batch the one that was fetched before it. */
  public void prepend(RowBatch earlier) {
    rows.addAll(0, earlier.rows);
    badRecords.addAll(0, earlier.badRecords);
    heapBytes += earlier.heapBytes;
    covered += earlier.covered;
    wireBytes += earlier.wireBytes;
    appended = appended.size() < earlier.appended.size() ? earlier.appended : appended;
    position = position == null ? earlier.position : position;
  }

  /**
   * Completes the batch.
   *
   * @param after where a new cursor would go on after these rows; null only if that is unchanged or
   *     the split has ended
   */
  public RowBatch end(byte @Nullable [] after, Next then) {
    if (after == null && !(rows.isEmpty() && badRecords.isEmpty()) && then != Next.END) {
      throw new IllegalArgumentException("Rows without a position would be read twice");
    }
    this.position = after;
    this.next = then;
    return this;
  }

  /**
   * Completes a batch without rows, whose cursor gives up its turn and must not be asked sooner.
   */
  public RowBatch pauseFor(long nanos) {
    pauseNanos = nanos;
    return end(null, Next.PAUSED);
  }

  /**
   * Completes a batch without rows, whose cursor is asked again when the service has sent more. It
   * keeps its turn, since its call is open. After a very long silence a new cursor takes its place.
   */
  public RowBatch awaiting(CompletionStage<?> response) {
    arrival = response;
    return end(null, Next.AWAITING);
  }

  /**
   * Completes a batch without rows, whose cursor has a call that stays open for ever. It gives up
   * its turn, and is asked again when the service has sent more, or after a second.
   */
  public RowBatch listening(CompletionStage<?> response) {
    arrival = response;
    return end(null, Next.LISTENING);
  }

  /**
   * Completes the last batch of an endless table's split, whose end names the splits that go on
   * from it. Each starts once its parents' ends are in a checkpoint. If several parents name it, it
   * is read once, as the first of them describes it.
   */
  public RowBatch endWith(List<Split> following) {
    successors = following;
    return end(null, Next.END);
  }
}
