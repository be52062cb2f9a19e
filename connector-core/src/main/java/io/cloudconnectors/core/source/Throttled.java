package io.cloudconnectors.core.source;

import java.io.IOException;

/** A read that the service refused for lack of capacity. It passes like any IOException. */
public final class Throttled extends IOException {
  private static final long serialVersionUID = 1L;

  public Throttled(IOException refusal) {
    super(refusal.getMessage(), refusal);
  }
}
