package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.engine.EngineFeatures;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.Upstream;
import io.cloudconnectors.core.value.FieldType;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lombok.Getter;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/**
 * Keeps each key's order under {@code multi_table_sink_replica}. Zeta deals rows out to replicas by
 * the {@code hashCode} of one field, and at random if it has no such field or does not know the
 * row's table.
 */
final class Replicas {
  /** Values that are one key to the service may differ in their hash codes. */
  private static final Set<FieldType.Kind> UNFIT =
      Collections.unmodifiableSet(
          EnumSet.of(
              FieldType.Kind.BYTES,
              FieldType.Kind.DECIMAL,
              FieldType.Kind.VECTOR,
              FieldType.Kind.ARRAY,
              FieldType.Kind.MAP,
              FieldType.Kind.ROW));

  private final String table;
  private final String tableId;

  /** The field to deal by, if there are replicas and keys. */
  @Getter private final Optional<Integer> field;

  Replicas(String table, Upstream upstream, List<Integer> keyFields, SinkSettings settings) {
    this.table = table;
    this.tableId = upstream.path().toString();
    boolean needed =
        settings.replicas() > 1
            && !keyFields.isEmpty()
            && EngineFeatures.CURRENT.joinsSinksOfSeveralTables();
    this.field =
        keyFields.stream()
            .filter(index -> needed && !UNFIT.contains(upstream.fields().get(index).type().kind()))
            .findFirst();
    if (needed && !field.isPresent()) {
      throw outOfOrder("it cannot route by a BYTES, DECIMAL or nested key");
    }
  }

  void check(SeaTunnelRow row) {
    if (field.isPresent() && !tableId.equals(row.getTableId())) {
      throw outOfOrder("upstream does not label its rows as those of " + tableId);
    }
  }

  private ConnectorException outOfOrder(String cause) {
    return ConnectorException.invalidJob(
        "Cannot write to "
            + table
            + " in order: the engine would spread a key's changes over replicas, since "
            + cause
            + "; set multi_table_sink_replica = 1, which still sends many requests at once");
  }
}
