package io.cloudconnectors.core.source;

import io.cloudconnectors.core.failure.ConnectorException;
import lombok.Value;

/** A record that cannot be converted to a row. */
@Value
public class BadRecord {
  ConnectorException failure;

  /** The record as the service holds it, as one JSON value. */
  String json;
}
