package io.cloudconnectors.core.sink.buffer;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.report.Tally;
import lombok.Value;

/** An entry that the service will never take, and why. */
@Value
class Rejection {
  PendingEntry entry;
  ConnectorException failure;
  Tally tally;
}
