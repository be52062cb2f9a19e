package io.cloudconnectors.core.sink;

import java.util.Objects;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Sends the halves of an update to a log in one request, so that no other key's record comes
 * between them. Whoever mirrors the log would have to take the first half for a delete.
 *
 * <p>A batch can exceed its {@link BatchLimits} by such a second half.
 */
@RequiredArgsConstructor
public final class UpdatePairs implements Encoder {
  private static final int LARGEST_HALF = 1 << 20;

  private final Encoder records;
  private @Nullable Entry before;

  @Override
  public void encode(SeaTunnelRow row, Consumer<Entry> out) {
    if (before == null && row.getRowKind() != RowKind.UPDATE_BEFORE) {
      records.encode(row, out);
    } else {
      records.encode(row, entry -> accept(row, entry, out));
    }
  }

  private void accept(SeaTunnelRow row, Entry entry, Consumer<Entry> out) {
    if (before != null
        && row.getRowKind() == RowKind.UPDATE_AFTER
        && Objects.equals(before.key(), entry.key())
        && Math.max(before.length, entry.length) <= LARGEST_HALF) {
      before.secondHalf = entry;
      flush(out);
      return;
    }
    flush(out);
    if (row.getRowKind() == RowKind.UPDATE_BEFORE && entry.key() != null) {
      before = entry;
      entry.row = row;
    } else {
      out.accept(entry);
    }
  }

  @Override
  public void flush(Consumer<Entry> out) {
    Entry held = before;
    if (held != null) {
      before = null;
      out.accept(held);
    }
  }
}
