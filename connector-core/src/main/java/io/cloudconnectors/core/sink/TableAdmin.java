package io.cloudconnectors.core.sink;

/** The control calls behind the save modes. {@link SaveModes} decides which are made. */
public interface TableAdmin extends AutoCloseable {
  /** Whether the table exists. */
  enum Presence {
    PRESENT,
    MISSING,
    /** The account may not describe it. */
    UNKNOWN
  }

  Presence presence();

  /** Returns when the table takes writes, even if another job created it first. */
  void create();

  /** Adds to an existing table what the rows need, such as column families. */
  default void addMissingParts() {}

  /** Drops the table and creates it from the rows' schema, having made sure that it can. */
  void recreate();

  boolean hasRows();

  /** Keeps the table's definition. */
  void deleteRows();

  @Override
  void close();
}
