package io.cloudconnectors.bigtable.client;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.GcRule;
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

  /** The garbage-collection rule of each family, by its name. */
  Map<String, GcRule> gcRules;

  /** Timestamps must be multiples of this. */
  long granularity;

  static TableDefinition of(Table table) {
    return new TableDefinition(
        TableAdmin.Presence.PRESENT,
        new TreeMap<>(Maps.transformValues(table.getColumnFamiliesMap(), ColumnFamily::getGcRule)),
        table.getGranularity() == Table.TimestampGranularity.MICROS ? 1 : MILLISECOND);
  }

  public Set<String> families() {
    return gcRules.keySet();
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
