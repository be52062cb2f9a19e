package io.cloudconnectors.core.source.enumerator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.SourceTable;
import io.cloudconnectors.core.state.StateFormat;
import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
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

  /** The {@link SourceTable#inferredSchema} of each table's last plan. */
  private final Map<String, String> schemas;

  @Getter(AccessLevel.PACKAGE)
  private final Lineage lineage;

  public EnumeratorState() {
    this(new LinkedHashMap<>(), new HashMap<>(), new Lineage());
  }

  /**
   * Adds a table's first splits and its state, unless an earlier run of the job did. A finished
   * split leaves no trace in a bounded read, so only this record keeps it from being read again.
   */
  void plan(String id, SourceTable table, int parallelism, boolean bounded) {
    keepSchema(id, table);
    if (!tables.containsKey(id)) {
      lineage.plan(id, table.splits(parallelism), bounded);
      tables.put(id, table.state());
    } else {
      table.checkContinues(
          tables.computeIfAbsent(id, version1 -> table.stateOfVersion1(lineage.knownNames(id))));
    }
  }

  /**
   * The sinks are planned before any state is read, so a schema that has changed cannot be put
   * back.
   */
  private void keepSchema(String id, SourceTable table) {
    String before = schemas.getOrDefault(id, "");
    if (!before.isEmpty()
        && !table.inferredSchema().isEmpty()
        && !before.equals(table.inferredSchema())) {
      throw ConnectorException.invalidJob(
          "A sample of "
              + table.name()
              + " now gives another schema than the one that the job began with; if it makes an exact copy, start it afresh; otherwise restore it with this in its source:  "
              + before);
    }
    schemas.put(id, table.inferredSchema());
  }

  byte[] stateOf(String id) {
    return Objects.requireNonNull(tables.get(id));
  }

  EnumeratorState copy() {
    return new EnumeratorState(new LinkedHashMap<>(tables), new HashMap<>(schemas), lineage.copy());
  }

  private static void write(StateOutput out, EnumeratorState state) throws IOException {
    out.writeNames(state.tables.keySet());
    for (Map.Entry<String, byte @Nullable []> table : state.tables.entrySet()) {
      out.writeArray(table.getValue());
      out.writeArray(state.schemas.getOrDefault(table.getKey(), "").getBytes(UTF_8));
    }
    state.lineage.write(out);
  }

  private static EnumeratorState read(StateInput in) throws IOException {
    Map<String, byte @Nullable []> tables = new LinkedHashMap<>();
    Map<String, String> schemas = new HashMap<>();
    for (String id : in.readNames()) {
      tables.put(id, in.version() == 1 ? null : in.readArrayOrNull());
      schemas.put(id, in.version() == 1 ? "" : new String(in.readArray(), UTF_8));
    }
    return new EnumeratorState(tables, schemas, Lineage.read(in));
  }
}
