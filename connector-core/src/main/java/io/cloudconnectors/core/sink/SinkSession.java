package io.cloudconnectors.core.sink;

import java.util.List;
import lombok.Value;

/** One writer's use of a {@link SinkTable}. */
@Value
public class SinkSession {
  Encoder encoder;
  Sender sender;

  /** The indexes of the fields that entries' keys are made from; empty if they have none. */
  List<Integer> keyFields;

  /** Lets go of the client, which also ends calls that are still open. */
  Runnable release;
}
