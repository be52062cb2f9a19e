package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.source.Split;
import java.util.List;
import lombok.Value;
import org.apache.seatunnel.api.source.SourceEvent;

/** Tells the enumerator that the last rows of these splits are in a completed checkpoint. */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class SplitsFinished implements SourceEvent {
  private static final long serialVersionUID = 1L;

  List<Split> splits;
}
