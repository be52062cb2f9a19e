package io.cloudconnectors.bigtable;

/** How integers and floating-point numbers stand in a key or a cell. */
public enum Encoding {
  TEXT,
  BINARY
}
