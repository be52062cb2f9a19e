package io.cloudconnectors.bigtable.codec;

/** The names of the fields of a row that is one cell. */
public final class CellFields {
  public static final String ROWKEY = "rowkey";
  public static final String FAMILY = "family";
  public static final String QUALIFIER = "qualifier";
  public static final String TIMESTAMP = "timestamp";
  public static final String VALUE = "value";

  private CellFields() {}
}
