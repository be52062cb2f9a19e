package io.cloudconnectors.bigtable.stream;

import com.google.bigtable.v2.ReadChangeStreamRequest;
import com.google.bigtable.v2.RowRange;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.util.Durations;
import io.cloudconnectors.bigtable.client.ChangeStreams;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.core.failure.RetryPolicy;
import io.cloudconnectors.core.failure.ServiceFailure;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;

/**
 * Finds a time from which a change stream can be read. The service refuses one from before the
 * stream was switched on, and one in its own future, and tells neither of those times. So it is
 * asked.
 */
@RequiredArgsConstructor
final class StartTimes {
  private static final long MICROS = 1_000_000;

  /** This machine's clock may be so far ahead. */
  private static final long MOST_SKEW = 128 * MICROS;

  /** The shortest retention is a day. */
  private static final long NEARLY_A_DAY = 23 * 3600 * MICROS;

  private final TableClient client;
  private final RowRange partition;
  private String refusal = "";

  /**
   * The time nearest to the wanted one, which is not after the present. Both are in microseconds,
   * by this machine's clock.
   */
  long nearest(long wanted, long present) {
    if (accepts(wanted)) {
      return wanted;
    }
    long accepted = present;
    for (long back = MICROS; !accepts(accepted); back *= 2) {
      if (back > MOST_SKEW) {
        throw ChangeStreamTable.unreadable(client.address(), refusal);
      }
      accepted = present - back;
    }
    for (long refused = wanted; accepted - refused > 1000; ) {
      long middle = (refused + accepted) / 2;
      if (accepts(middle)) {
        accepted = middle;
      } else {
        refused = middle;
      }
    }
    return isExpiring(accepted, present)
        ? accepted + ChangeStreamTable.MARGIN.toMillis() * 1000
        : accepted;
  }

  /**
   * A limit that is the end of the retention moves on, and one at which the stream began does not.
   */
  private boolean isExpiring(long oldest, long present) {
    if (present - oldest < NEARLY_A_DAY) {
      return false;
    }
    Uninterruptibles.sleepUninterruptibly(1, TimeUnit.SECONDS);
    return !accepts(oldest);
  }

  /** The call ends where it starts, and else its first heartbeat answers. */
  private boolean accepts(long micros) {
    ReadChangeStreamRequest request = Bookmark.at(partition, micros).request();
    return client
        .address()
        .retries()
        .call(
            "read the change stream of " + client.address().name(),
            () -> {
              try (ChangeStreams.Call call =
                  client
                      .changeStreams()
                      .open(
                          request.toBuilder()
                              .setEndTime(request.getStartTime())
                              .setHeartbeatDuration(Durations.fromSeconds(1))
                              .build())) {
                awaitAnswer(call);
                return true;
              } catch (ServiceFailure failure) {
                if (failure.mayPass()) {
                  throw failure;
                }
                refusal = failure.getMessage();
                return false;
              }
            });
  }

  private static void awaitAnswer(ChangeStreams.Call call) throws IOException {
    for (int polls = 0; call.arrival() != null; polls++) {
      if (polls == 3000) {
        throw new IOException("no reply came");
      }
      RetryPolicy.pause(TimeUnit.MILLISECONDS.toNanos(10));
    }
    call.next();
  }
}
