package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.concurrent.Ticker;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.buffer.PendingEntry;
import io.cloudconnectors.core.value.Updates;
import java.util.Objects;
import java.util.function.Function;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Encodes rows, and treats the two halves of an update as one change.
 *
 * <p>An UPDATE_BEFORE is held until the next row. If that is the UPDATE_AFTER of the same key, a
 * store gets only the new row, so the key never vanishes in between, and a log gets both in one
 * request, so no other key's record comes between them. Otherwise the key has changed, or the row
 * has left upstream's filter, and the held half is written by itself. To a store it is then a
 * delete.
 */
@RequiredArgsConstructor
final class UpdateJoiner {

  /** A pair may exceed a batch's limits by its second half, so larger halves go separately. */
  private static final int LARGEST_HALF = 1 << 20;

  /** Takes an entry, and the second half of its update if it has one. */
  interface Output {
    void write(PendingEntry entry, @Nullable PendingEntry secondHalf);
  }

  private final SinkSession.ChangelogMode mode;
  private final Function<SeaTunnelRow, PendingEntry> encoder;
  private final Output output;

  /** The UPDATE_BEFORE that waits for the next row, if one does. */
  @Getter private @Nullable SeaTunnelRow heldRow;

  private @Nullable PendingEntry held;

  /** When a checkpoint first found the half held. */
  private long checkpointedAt = Ticker.NEVER;

  void write(SeaTunnelRow row) {
    RowKind kind = row.getRowKind();
    if (mode == SinkSession.ChangelogMode.UPSERT_ONLY
        && (kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE)) {
      return;
    }
    PendingEntry entry = encode(row);
    PendingEntry before = held;
    if (before != null
        && kind == RowKind.UPDATE_AFTER
        && Objects.equals(before.entry().key(), entry.entry().key())) {
      if (mode != SinkSession.ChangelogMode.RECORD) {
        forgetHeld();
      } else if (Math.max(before.length(), entry.length()) <= LARGEST_HALF) {
        forgetHeld();
        output.write(before.asFirstHalf(), entry);
        return;
      }
    }
    writeHeld();
    if (kind == RowKind.UPDATE_BEFORE && entry.entry().key() != null) {
      heldRow = row;
      held = entry;
    } else {
      output.write(entry, null);
    }
  }

  /** If the job goes on past a bad UPDATE_AFTER, a store keeps the row that it was to update. */
  private PendingEntry encode(SeaTunnelRow row) {
    try {
      return encoder.apply(row);
    } catch (ConnectorException bad) {
      if (row.getRowKind() == RowKind.UPDATE_AFTER && mode != SinkSession.ChangelogMode.RECORD) {
        forgetHeld();
      }
      writeHeld();
      throw bad;
    }
  }

  /** A checkpoint may fall between the halves, so it leaves the first one held, and saves it. */
  void checkpoint(long now) {
    if (held != null) {
      checkpointedAt = Math.min(checkpointedAt, now);
      if (now - checkpointedAt >= Updates.LONGEST_GAP) {
        writeHeld();
      }
    }
  }

  /** Writes the held half by itself, if there is one. */
  void writeHeld() {
    PendingEntry lone = held;
    if (lone != null) {
      forgetHeld();
      output.write(lone, null);
    }
  }

  private void forgetHeld() {
    held = null;
    heldRow = null;
    checkpointedAt = Ticker.NEVER;
  }
}
