package io.cloudconnectors.core.flow;

import io.cloudconnectors.core.concurrent.Ticker;
import java.util.concurrent.TimeUnit;

/**
 * Decides, from a table's replies alone, how many requests may be open, when the next may leave and
 * how large it may be.
 *
 * <p>Any failure halves the number of open requests, and successes raise it ({@link
 * InFlightLimit}). On a throttled table even one at a time may be too many, so requests are also
 * spaced to just under the rate that it has been seen to take, and cut to 20 ms of that rate
 * ({@link SendRate}). While it takes nothing at all, there is no rate to see, and they back off
 * instead ({@link RefusalBackoff}).
 *
 * <p>Times are in nanoseconds.
 */
public final class FlowController {
  /** Nothing is gained by making requests smaller than this. */
  static final int SMALLEST_REQUEST_BYTES = 4 << 10;

  /** A measured rate can be far too low, so requests are never spaced further apart than this. */
  static final long LONGEST_GAP = TimeUnit.MILLISECONDS.toNanos(300);

  private static final int FIRST_IN_FLIGHT = 4;

  /** How much unused time is made up for, so that late wake-ups cost no throughput. */
  private static final long CATCH_UP = TimeUnit.MILLISECONDS.toNanos(50);

  /** A larger request might never fit into a small allowance, and would make checkpoints wait. */
  private static final long TIME_PER_REQUEST = TimeUnit.MILLISECONDS.toNanos(20);

  /** The worst that happened to any entry of a request. */
  public enum Reply {
    ACCEPTED,
    FAILED,
    THROTTLED
  }

  private final InFlightLimit limit;
  private final SendRate rate = new SendRate();
  private final RefusalBackoff refusals = new RefusalBackoff();
  private int inFlight;
  private long spacedUntil = Ticker.AT_ONCE;
  private long largestRequestBytes;

  public FlowController(int maxInFlight) {
    limit = new InFlightLimit(FIRST_IN_FLIGHT, maxInFlight);
  }

  public int inFlightLimit() {
    return limit.get();
  }

  /** Whether one more request may be open. */
  public boolean hasRoom() {
    return inFlight < limit.get();
  }

  public long nextSendAt() {
    return Math.max(spacedUntil, refusals.nextSendAt());
  }

  public int maxRequestBytes() {
    double paced = Math.max(SMALLEST_REQUEST_BYTES, rate.bytesPerNano() * TIME_PER_REQUEST);
    return (int) Math.min(paced, refusals.requestBytes());
  }

  public void sent(long bytes, long now) {
    inFlight++;
    refusals.sent(now);
    largestRequestBytes = Math.max(largestRequestBytes, bytes);
    spacedUntil = Math.max(spacedUntil, now - CATCH_UP) + timeFor(bytes);
  }

  public void answered(Reply reply, long sentBytes, long storedBytes, long sentAt, long now) {
    if (reply == Reply.ACCEPTED) {
      limit.succeeded(inFlight);
    } else {
      limit.failed(sentAt, now);
    }
    inFlight--;
    boolean throttled = reply == Reply.THROTTLED;
    if (throttled && storedBytes == 0) {
      refusals.refused(sentBytes);
    } else {
      if (refusals.pause() >= SendRate.SHORTEST_MEASUREMENT) {
        rate.dropMeasurement();
      }
      refusals.taken();
    }
    rate.answered(storedBytes, throttled, now);
    if (throttled) {
      // The table's allowance must grow back before a full request fits into it.
      spacedUntil =
          Math.max(spacedUntil, now + timeFor(Math.min(largestRequestBytes, maxRequestBytes())));
    }
  }

  /** Notes that there were too few rows to keep the table busy. */
  public void starved() {
    rate.dropMeasurement();
  }

  private long timeFor(long bytes) {
    return Math.min(LONGEST_GAP, (long) (bytes / rate.bytesPerNano()));
  }
}
