package io.cloudconnectors.core.value;

/** What one of our sources can say about some of its fields; see {@link TableHints}. */
public enum FieldHint {
  /** A STRING that holds a number's digits, so that a copy's key is to be a number. */
  DIGITS,
  /** An ARRAY that is stored as a set. */
  SET,
  /** A null stands for an attribute that the item lacks. */
  ABSENT_IF_NULL,
  /** The field of an inferred schema does not tell exactly what was stored. */
  INEXACT,
  /** The field takes what has no other, and so is usually null. */
  OVERFLOW,
  /** A DECIMAL whose values each have a scale of their own, because the service declares none. */
  ANY_SCALE,
  /** A TIMESTAMP that shows an instant in another zone than UTC. */
  LOCAL_TIME
}
