package io.cloudconnectors.bigtable.client;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.Table;
import com.google.common.collect.Maps;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.TableAdmin;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.Value;

/** What the connector needs to know of a table. */
@Value
public class TableDefinition {
  /** The step between timestamps, in microseconds, that every table accepts. */
  public static final long MILLISECOND = 1000;

  /** This describes a table that is yet to be created. */
  public static final TableDefinition MISSING =
      new TableDefinition(TableAdmin.Presence.MISSING, Collections.emptyMap(), MILLISECOND);

  /** This describes a table that the account may not describe. */
  public static final TableDefinition UNKNOWN =
      new TableDefinition(TableAdmin.Presence.UNKNOWN, Collections.emptyMap(), MILLISECOND);

  TableAdmin.Presence presence;

  /** The garbage-collection rule and the type of each family, by its name. */
  Map<String, ColumnFamily> columnFamilies;

  /** Timestamps must be multiples of this. */
  long granularity;

  public static TableDefinition of(Table table) {
    return new TableDefinition(
        TableAdmin.Presence.PRESENT,
        new TreeMap<>(
            Maps.transformValues(
                table.getColumnFamiliesMap(), TableDefinition::withoutOutputFields)),
        table.getGranularity() == Table.TimestampGranularity.MICROS ? 1 : MILLISECOND);
  }

  /** What is left can be sent to create the same family. */
  private static ColumnFamily withoutOutputFields(ColumnFamily family) {
    ColumnFamily.Builder input = family.toBuilder();
    if (isAggregate(family)) {
      input.getValueTypeBuilder().getAggregateTypeBuilder().clearStateType();
    }
    return input.build();
  }

  public static boolean isAggregate(ColumnFamily family) {
    return family.getValueType().hasAggregateType();
  }

  public Set<String> families() {
    return columnFamilies.keySet();
  }

  /**
   * A family that the table is not known to have is one that keeps every version of plain cells.
   */
  public ColumnFamily family(String name) {
    return columnFamilies.getOrDefault(name, ColumnFamily.getDefaultInstance());
  }

  public boolean isKnown() {
    return presence != TableAdmin.Presence.UNKNOWN;
  }

  /** Fails if the table is known to be missing. */
  public void requireTable(TableAddress address, String remedy) {
    if (presence == TableAdmin.Presence.MISSING) {
      throw ConnectorException.invalidJob(
          address.name() + " does not exist in " + address.instance() + "; " + remedy);
    }
  }

  /** Fails if the table is known to lack any of the families. */
  public void requireFamilies(TableAddress address, Collection<String> wanted, String remedy) {
    Set<String> lacking = lacking(wanted);
    if (!lacking.isEmpty()) {
      throw ConnectorException.invalidJob(
          address.name()
              + " lacks the column families "
              + lacking
              + " and has "
              + families()
              + "; "
              + remedy);
    }
  }

  /** Those of the families that the table is known to lack. */
  public Set<String> lacking(Collection<String> wanted) {
    Set<String> lacking = new TreeSet<>(isKnown() ? wanted : Collections.emptySet());
    lacking.removeAll(families());
    return lacking;
  }
}
