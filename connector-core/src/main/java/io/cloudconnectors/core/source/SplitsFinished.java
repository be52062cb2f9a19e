package io.cloudconnectors.core.source;

import java.util.List;
import lombok.Value;
import org.apache.seatunnel.api.source.SourceEvent;

/** From a reader to the enumerator: these splits' last rows are in a completed checkpoint. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
class SplitsFinished implements SourceEvent {
  private static final long serialVersionUID = 1L;

  List<String> ids;
}
