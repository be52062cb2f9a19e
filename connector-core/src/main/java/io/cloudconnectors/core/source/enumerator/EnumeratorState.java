package io.cloudconnectors.core.source.enumerator;

import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** What the enumerator keeps in a checkpoint: the lineage of all splits, and each table's state. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
@SuppressWarnings("serial") // SeaTunnel asks for the interface, but engines use FORMAT.
public final class EnumeratorState implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final StateFormat<EnumeratorState> FORMAT =
      new StateFormat<>(EnumeratorState::write, EnumeratorState::read);

  /**
   * The {@link SourceTable#state} of each table that has been planned, by its id. After a
   * checkpoint of version 1 it is null until {@link #plan}.
   */
  private final Map<String, byte @Nullable []> tables;

  @Getter(AccessLevel.PACKAGE)
  private final Lineage lineage;

  public EnumeratorState() {
    this(new LinkedHashMap<>(), new Lineage());
  }

  /**
   * Adds a table's first splits and its state, unless an earlier run of the job did. A finished
   * split leaves no trace in a bounded read, so only this record keeps it from being read again.
   */
  void plan(String id, SourceTable table, int parallelism, boolean bounded) {
    if (!tables.containsKey(id)) {
      lineage.plan(id, table.splits(parallelism), bounded);
      tables.put(id, table.state());
    } else {
      table.checkContinues(
          tables.computeIfAbsent(id, version1 -> table.stateOfVersion1(lineage.knownNames(id))));
    }
  }

  byte[] stateOf(String id) {
    return Objects.requireNonNull(tables.get(id));
  }

  EnumeratorState copy() {
    return new EnumeratorState(new LinkedHashMap<>(tables), lineage.copy());
  }

  private static void write(StateOutput out, EnumeratorState state) throws IOException {
    out.writeNames(state.tables.keySet());
    for (byte[] table : state.tables.values()) {
      out.writeArray(table);
    }
    state.lineage.write(out);
  }

  private static EnumeratorState read(StateInput in) throws IOException {
    Map<String, byte @Nullable []> tables = new LinkedHashMap<>();
    for (String id : in.readNames()) {
      tables.put(id, in.version() == 1 ? null : in.readArrayOrNull());
    }
    return new EnumeratorState(tables, Lineage.read(in));
  }
}
