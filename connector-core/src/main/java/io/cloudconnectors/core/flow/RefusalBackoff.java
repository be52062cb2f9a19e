package io.cloudconnectors.core.flow;

import io.cloudconnectors.core.concurrent.Ticker;
import java.util.concurrent.TimeUnit;
import lombok.Getter;

/**
 * Slows down for a table that refuses requests whole, and so gives no rate to measure. Requests go
 * one by one, ever further apart and ever smaller. The first that is taken ends the pauses, and the
 * size then grows back gradually.
 */
final class RefusalBackoff {
  private static final double SIZE_GROWTH = 1.1;
  private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

  /** Requests shrink only once the pause is this long, since brief refusals are not about size. */
  private static final long PAUSE_TO_SHRINK = 8 * FIRST_PAUSE;

  @Getter private double requestBytes = Double.POSITIVE_INFINITY;
  @Getter private long nextSendAt = Ticker.AT_ONCE;

  /** The pause after the next request, which is zero while requests are being taken. */
  @Getter private long pause;

  void sent(long now) {
    if (pause > 0) {
      nextSendAt = now + pause;
      pause = Math.min(2 * pause, FlowController.LONGEST_GAP);
    }
  }

  void refused(long bytes) {
    pause = Math.max(pause, FIRST_PAUSE);
    if (pause >= PAUSE_TO_SHRINK) {
      requestBytes = Math.min(requestBytes, (double) bytes) / 2;
      requestBytes = Math.max(requestBytes, FlowController.SMALLEST_REQUEST_BYTES);
    }
  }

  void taken() {
    pause = 0;
    nextSendAt = Ticker.AT_ONCE;
    requestBytes *= SIZE_GROWTH;
  }
}
