package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.sink.ColumnChange;
import io.cloudconnectors.core.sink.SessionState;
import io.cloudconnectors.core.sink.SinkSession;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.sink.buffer.PendingEntry;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.RowWidth;
import java.util.List;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Encodes the rows of one schema. A schema change puts another in its place. */
final class RowWriter {
  @Getter private final Upstream upstream;
  @Getter private final SinkSession session;
  @Getter private final Replicas replicas;
  @Getter private final UpdateJoiner updates;

  private final PipelineSink sink;
  private final UpdateJoiner.Output output;

  /** It is null if a bad row fails the job. */
  private final @Nullable RowLetters letters;

  /** Opens a session, which the caller must release. */
  RowWriter(PipelineSink sink, Upstream upstream, UpdateJoiner.Output output) {
    this.sink = sink;
    this.upstream = upstream;
    this.output = output;
    this.letters = sink.settings().badRows().records() ? new RowLetters(upstream) : null;
    this.session = sink.open(upstream);
    try {
      this.replicas =
          new Replicas(sink.table().name(), upstream, session.keyFields(), sink.settings());
    } catch (RuntimeException e) {
      session.release().run();
      throw e;
    }
    this.updates = new UpdateJoiner(session.changelog(), this::encode, output);
  }

  private PendingEntry encode(SeaTunnelRow row) {
    return new PendingEntry(
        session.encoder().encode(row), letters == null ? null : letters.of(row));
  }

  void writeOrRecord(SeaTunnelRow row, WriterOutput to) {
    try {
      updates.write(row);
    } catch (ConnectorException e) {
      to.badRow(e, letters == null ? null : letters.of(row));
    }
  }

  /**
   * Readies the table for the changes, and returns upstream as it is after them.
   *
   * @throws BadValueException if the table cannot follow
   */
  Upstream prepareFor(List<ColumnChange> changes) {
    if (sink.settings().onSchemaChange() == SinkSettings.OnSchemaChange.FAIL
        || !sink.mayMeetSchemaChanges()) {
      throw new BadValueException(
          (sink.mayMeetSchemaChanges()
                  ? "on_schema_change is fail"
                  : "only Zeta's changes are followed")
              + "; start the job afresh, so that it is planned with the new columns");
    }
    Upstream changed = upstream.with(upstream.schema().after(changes));
    for (int index : session.keyFields()) {
      Field key = upstream.fields().get(index);
      if (!changed.fields().contains(key)) {
        throw new BadValueException(
            "it drops, renames or retypes the key field "
                + Excerpt.of(key.name())
                + "; start the job afresh into a new table");
      }
    }
    TableAdmin admin = sink.tableFor(changed).administer();
    try {
      admin.follow(
          upstream.schema(),
          sink.settings().mayCreate() && sink.settings().mode().changesTheTable());
    } finally {
      admin.close();
    }
    return changed;
  }

  /** The writer of the rows of another schema, which goes on from this one's state. */
  RowWriter successor(Upstream changed) {
    RowWriter next = new RowWriter(sink, changed, output);
    next.restore(session.state());
    return next;
  }

  void restore(SessionState earlier) {
    byte[] state = earlier.snapshot();
    if (state.length > 0) {
      session.state().restore(state);
    }
  }

  /**
   * The row with as many fields as the schema has. Encoders find values by position, so any other
   * change is refused.
   */
  SeaTunnelRow fitted(SeaTunnelRow row) {
    int width = upstream().fields().size();
    // Our sources only append, and rows from before that may still wait in the engine's queue.
    boolean fromBefore = row.getArity() < width && sink.upstream().ours();
    if (row.getArity() != width && !fromBefore) {
      throw cannotFollow(
          "no one announced it: a row has "
              + row.getArity()
              + " fields in place of "
              + width
              + "; start the job afresh");
    }
    return RowWidth.withWidth(row, width);
  }

  ConnectorException cannotFollow(String reason) {
    return ConnectorException.invalidJob(
        "Cannot write to "
            + sink.table().name()
            + ": the schema of the upstream table "
            + sink.upstream().name()
            + " has changed, and "
            + reason);
  }
}
