package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.report.Tally;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkMode;
import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import java.io.IOException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import lombok.RequiredArgsConstructor;
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * What one writer keeps in a checkpoint. Unstored rows are never in it, because a checkpoint waits
 * until they are stored.
 *
 * <p>Zeta's multi-table writer ignores a sink's serializer and uses Java's. So the name of {@link
 * Stored} is part of the stored format, and must not change.
 */
@Value
@With
@SuppressWarnings("serial") // Java serializes only the bytes that stand in for it.
public class WriterState implements Serializable {
  private static final long serialVersionUID = 1L;

  static final StateFormat<WriterState> FORMAT =
      new StateFormat<>(WriterState::write, WriterState::read);

  /** The job's id and the upstream table's. */
  String owner;

  WriterSlot slot;

  /** What the connector's {@link SessionState} gave. */
  byte[] session;

  /** The schema of the last rows. It is null where none can change, and before format version 4. */
  @Nullable RowSchema schema;

  /** The UPDATE_BEFORE that waited for its other half, in the form of {@link SavedRows}. */
  byte @Nullable [] heldRow;

  /** Until when an unanswered request may still be applied, in milliseconds since 1970. */
  long inDoubtUntil;

  SinkMode mode;

  /**
   * What the writer and those before it have done. Of the copies of one state, only the first has
   * any.
   */
  Tally tally;

  private static void write(StateOutput out, WriterState state) throws IOException {
    out.writeUTF(state.owner);
    out.writeInt(state.slot.index());
    out.writeInt(state.slot.writers());
    out.writeInt(state.slot.replicas());
    out.writeArray(state.session);
    out.writeBoolean(state.schema != null);
    if (state.schema != null) {
      RowSchema.write(out, state.schema);
    }
    out.writeArray(state.heldRow);
    out.writeLong(state.inDoubtUntil);
    out.writeUTF(state.mode.name());
    state.tally.write(out);
  }

  private static WriterState read(StateInput in) throws IOException {
    return new WriterState(
        in.readUTF(),
        new WriterSlot(in.readInt(), in.readInt(), in.readInt()),
        in.readArray(),
        in.version() >= 4 && in.readBoolean() ? RowSchema.read(in) : null,
        in.readArrayOrNull(),
        in.readLong(),
        in.version() >= 5 ? SinkMode.valueOf(in.readUTF()) : SinkMode.WRITE,
        in.version() >= 5 ? Tally.read(in) : new Tally());
  }

  private Object writeReplace() throws ObjectStreamException {
    try {
      return new Stored(FORMAT.serialize(this));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Carries the state's own format through Java's serialization. */
  @RequiredArgsConstructor
  private static final class Stored implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    private Object readResolve() throws ObjectStreamException {
      try {
        WriterState state = FORMAT.deserialize(bytes);
        DroppedStates.decoded(state);
        return state;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
