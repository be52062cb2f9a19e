package io.cloudconnectors.core.sink;

import java.util.concurrent.TimeUnit;
import lombok.Getter;

/**
 * The answer to a table that refuses requests whole, before its capacity is known or when it has
 * none: they go one by one, ever further apart, and get smaller. One that is taken ends the waiting
 * at once; the size grows back gradually.
 */
final class Caution {
  /** Nothing is gained by making requests smaller than this. */
  static final int SMALL_REQUEST_BYTES = 4 << 10;

  private static final double GROWTH = 1.1;
  private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(300);

  /** Refusals that end sooner, or fall between requests that are taken, are not about size. */
  private static final long LASTING_PAUSE = 8 * FIRST_PAUSE;

  @Getter private double requestBytes = Double.POSITIVE_INFINITY;
  @Getter private long nextSendAt = Long.MIN_VALUE;

  /** 0 while requests are being taken. */
  @Getter private long pause;

  void sent(long now) {
    if (pause > 0) {
      nextSendAt = now + pause;
      pause = Math.min(2 * pause, LONGEST_PAUSE);
    }
  }

  void refused(int bytes) {
    pause = Math.max(pause, FIRST_PAUSE);
    if (pause >= LASTING_PAUSE) {
      requestBytes = Math.max(SMALL_REQUEST_BYTES, Math.min(requestBytes, bytes) / 2);
    }
  }

  void taken() {
    pause = 0;
    nextSendAt = Long.MIN_VALUE;
    requestBytes *= GROWTH;
  }
}
