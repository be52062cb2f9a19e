package io.cloudconnectors.core.standin;

import java.util.List;
import java.util.Map;

/**
 * A service on loopback, as the contract suites, the engine tests and the demo see it.
 *
 * <p>Everything here but {@link #inject} goes through the vendor's own client, past the faults, and
 * shares no code with the connector. An implementation has a public constructor without arguments
 * that starts it, so that it can also run as a process of its own.
 */
public interface StandIn extends AutoCloseable {
  /** The name of the connector in a job. */
  String plugin();

  /** The options that point the connector at this service, with dummy credentials. */
  Map<String, Object> connection();

  /** All options of a sink that writes {@link LedgerRow}s to the table, keyed by their id. */
  Map<String, Object> sinkOptions(String table);

  /** All options of a source whose rows hold a {@link LedgerRow}'s fields, in their order. */
  Map<String, Object> sourceOptions(String table);

  /** Creates an empty table for {@link LedgerRow}s. */
  void createLedger(String table);

  /** The same for a log that grows by adding shards, which {@link #reshard} then does. */
  default void createExtendingLedger(String table) {
    throw new UnsupportedOperationException(plugin() + " has no such tables");
  }

  /** Stores rows in a ledger table. */
  void load(String table, List<LedgerRow> rows);

  /**
   * What a ledger table holds. A store gives its one row per key; a log gives every record, each
   * key's in the order in which a consumer would see them.
   */
  List<LedgerRow> ledger(String table);

  /** Removes rows from a store. */
  default void delete(String table, List<String> ids) {
    throw new UnsupportedOperationException(plugin() + " has no stream of deletes");
  }

  /** Makes a table's later changes readable as a stream, in a service where that is a choice. */
  default void enableStream(String table) {}

  /** Closes some shards of a table's stream and opens their children, by a split or a merge. */
  default void reshard(String table, long seed) {
    throw new UnsupportedOperationException(plugin() + " has no shards");
  }

  /** Creates a subscription to a log, and returns its id. */
  default String subscribe(String table) {
    throw new UnsupportedOperationException(plugin() + " has no subscriptions");
  }

  /** The names of the tables that exist. */
  List<String> tables();

  /** Any table's rows as they are stored: each column's name, and its value as readable text. */
  List<Map<String, String>> dump(String table);

  /** Replaces the faults that the connector's calls meet, and resets {@link #traffic}. */
  void inject(Faults faults);

  Traffic traffic();

  @Override
  void close();
}
