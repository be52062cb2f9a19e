package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.ConnectorException;
import java.util.Objects;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.table.type.RowKind;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/**
 * Applies a changelog to a store of keyed rows.
 *
 * <p>An UPDATE_BEFORE is a delete that waits for the next row. If that is the UPDATE_AFTER of the
 * same key, it is dropped, so the row never vanishes in between; otherwise the key has changed, or
 * the row has left the upstream filter, and the old row goes.
 */
@RequiredArgsConstructor
public final class Changelog implements Encoder {
  /** For the sinks that apply changelogs to declare. */
  public static final Option<Boolean> IGNORE_DELETES =
      Options.key("ignore_deletes")
          .booleanType()
          .defaultValue(false)
          .withDescription("Only ever upsert: skip DELETE and UPDATE_BEFORE rows.");

  /** A store's two changes. Both give entries with keys. */
  public interface Changes {
    Entry upsert(SeaTunnelRow row);

    Entry delete(SeaTunnelRow row);
  }

  private final Changes changes;
  private final boolean ignoreDeletes;
  private @Nullable Entry before;

  @Override
  public void encode(SeaTunnelRow row, Consumer<Entry> out) {
    RowKind kind = row.getRowKind();
    if (kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER) {
      Entry upsert = upsert(row);
      if (before != null
          && kind == RowKind.UPDATE_AFTER
          && Objects.equals(before.key(), upsert.key())) {
        before = null;
      }
      flush(out);
      out.accept(upsert);
    } else if (!ignoreDeletes) {
      flush(out);
      Entry delete = changes.delete(row);
      if (kind == RowKind.UPDATE_BEFORE) {
        before = delete;
        before.row = row;
      } else {
        out.accept(delete);
      }
    }
  }

  /** If the job goes on past a bad UPDATE_AFTER, the row that it was to update stays. */
  private Entry upsert(SeaTunnelRow row) {
    try {
      return changes.upsert(row);
    } catch (ConnectorException e) {
      if (row.getRowKind() == RowKind.UPDATE_AFTER) {
        before = null;
      }
      throw e;
    }
  }

  /** A job that ends well has had its last checkpoint; this one was cut inside an update. */
  @Override
  public void end(Consumer<Entry> out) {
    before = null;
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
