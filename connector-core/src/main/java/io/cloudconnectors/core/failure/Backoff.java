package io.cloudconnectors.core.failure;

import java.io.Serializable;
import java.util.concurrent.ThreadLocalRandom;
import lombok.Value;

/**
 * Waits that double with each attempt up to a cap, less a random fifth so that tasks drift apart.
 */
@Value
public class Backoff implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Backoff DEFAULT = new Backoff(100, 5_000);

  long baseMillis;
  long maxMillis;

  /** The wait after the given number of failed attempts, from 1. */
  public long nanosAfter(int attempts) {
    double millis =
        Math.min((double) maxMillis, baseMillis * Math.pow(2, Math.min(attempts, 40) - 1));
    return (long) (millis * 1e6 * ThreadLocalRandom.current().nextDouble(0.8, 1));
  }
}
