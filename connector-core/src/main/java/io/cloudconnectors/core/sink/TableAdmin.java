package io.cloudconnectors.core.sink;

import java.util.function.Consumer;

/** The control calls behind the save modes. Core decides which are made. */
public interface TableAdmin extends AutoCloseable {
  /** Whether the table exists. */
  enum Presence {
    PRESENT,
    MISSING,
    /** The account may not describe it. */
    UNKNOWN
  }

  /** The write pipeline, outside a sink task. */
  interface BulkWriter {
    /** Returns when every entry that the producer gave is stored. */
    void write(Sender sender, Consumer<Consumer<Entry>> producer);
  }

  Presence presence();

  /** Returns when the table takes writes, even if another job created it first. */
  void create();

  /** Adds to an existing table what the rows need, such as column families. */
  default void addMissingParts() {}

  /**
   * Readies the table for rows whose schema was another until now. Every writer calls it, so it
   * must be safe to repeat.
   *
   * @param mayAdd whether the save mode allows adding to the table
   * @throws BadValueException if the table cannot follow; its message says why, and what to do
   */
  void follow(RowSchema before, boolean mayAdd);

  /** Drops the table and creates it from the rows' schema, having made sure that it can. */
  void recreate();

  boolean hasRows();

  /** Keeps the table's definition. A service that cannot truncate deletes through the writer. */
  void deleteRows(BulkWriter writer);

  @Override
  void close();
}
