package io.cloudconnectors.core.source;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.value.Json;
import java.util.ArrayList;
import java.util.List;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * A few consecutive rows of a split. They are emitted together with the move to their position, so
 * no checkpoint falls among them. A cursor adds rows until the run is full or it has no more at
 * hand, and then ends it.
 */
public final class Run {
  private static final int MAX_ROWS = 256;
  private static final int MAX_HEAP_BYTES = 512 << 10;

  /** What the cursor expects of its next fetch. */
  public enum Next {
    /** More rows; the cursor keeps its thread. */
    MORE,
    /** More rows, but the cursor holds none in memory, and an endless split must take turns. */
    YIELD,
    /** Nothing for now; the cursor is asked again after a pause. */
    IDLE,
    /** Nothing ever again. */
    END
  }

  @Getter private final List<SeaTunnelRow> rows = new ArrayList<>();
  @Getter private byte @Nullable [] position;
  @Getter private Next next = Next.MORE;

  /** An estimate of what the decoded rows take. */
  @Getter private long heapBytes = 64;

  final List<BadRecord> badRecords = new ArrayList<>();
  long wireBytes;
  int requests;
  double consumedUnits;
  long lagMillis;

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

  /** Counts a request that was made for this run. */
  public void requested() {
    requests++;
  }

  /** Counts what a request cost, if the service says. */
  public void consumed(double units) {
    consumedUnits += units;
  }

  /** Says how long ago a stream's last record in this run was written. */
  public void lagging(long millis) {
    lagMillis = Math.max(0, millis);
  }

  public boolean isFull() {
    return (rows.size() >= MAX_ROWS || heapBytes >= MAX_HEAP_BYTES) && !endsInsideAnUpdate();
  }

  /**
   * A sink must take an UPDATE_BEFORE for a delete if a checkpoint or another split's row follows
   * it. One that follows another has lost its other half already, which bounds the wait.
   */
  boolean endsInsideAnUpdate() {
    return isBefore(rows.size() - 1) && !isBefore(rows.size() - 2) && rows.size() < 8 * MAX_ROWS;
  }

  private boolean isBefore(int index) {
    return index >= 0 && rows.get(index).getRowKind() == RowKind.UPDATE_BEFORE;
  }

  /** Joins to this run the one that was fetched before it. */
  void prepend(Run earlier) {
    rows.addAll(0, earlier.rows);
    badRecords.addAll(0, earlier.badRecords);
    heapBytes += earlier.heapBytes;
    position = position == null ? earlier.position : position;
  }

  /**
   * Completes the run.
   *
   * @param after where a new cursor would go on after these rows; null only if that is unchanged or
   *     the split has ended
   */
  public Run end(byte @Nullable [] after, Next then) {
    if (after == null && !(rows.isEmpty() && badRecords.isEmpty()) && then != Next.END) {
      throw new IllegalArgumentException("Rows without a position would be read twice");
    }
    this.position = after;
    this.next = then;
    return this;
  }
}
