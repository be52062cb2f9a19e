package io.cloudconnectors.testkit;

import lombok.Value;
import lombok.With;
import org.apache.seatunnel.api.source.SourceSplit;

/** A share of the keys. One reader emits all the versions of a key, so they are in order. */
@Value
public class Lane implements SourceSplit {
  private static final long serialVersionUID = 1L;

  int index;
  int lanes;

  /** The number of the first row that this lane has not yet passed. */
  @With long next;

  boolean holds(long key) {
    return key % lanes == index;
  }

  @Override
  public String splitId() {
    return "lane-" + index;
  }
}
