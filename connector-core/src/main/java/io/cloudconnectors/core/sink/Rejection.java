package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.ConnectorException;
import lombok.Value;

/** An entry that the service will never take, and why. */
@Value
class Rejection {
  Entry entry;
  ConnectorException failure;
}
