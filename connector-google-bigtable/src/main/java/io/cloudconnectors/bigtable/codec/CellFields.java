package io.cloudconnectors.bigtable.codec;

/** The names of the fields of a row that is one cell. */
public final class CellFields {
  public static final String ROWKEY = "rowkey";
  public static final String FAMILY = "family";
  public static final String QUALIFIER = "qualifier";
  public static final String TIMESTAMP = "timestamp";
  public static final String VALUE = "value";

  /** Only a change has this: the timestamp before which a delete ends. */
  public static final String END_TIMESTAMP = "end_timestamp";

  /** Only a change has this: whether the next row belongs to the same atomic change. */
  public static final String CONTINUES = "continues";

  private CellFields() {}
}
