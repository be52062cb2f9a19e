package io.cloudconnectors.core;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Repeats a call that throws IOException, until it succeeds or has failed for too long. */
@RequiredArgsConstructor
public final class Patience {
  /** A call whose IOException may pass. */
  @FunctionalInterface
  public interface Call<T> {
    T call() throws IOException;
  }

  /** Such as "read DynamoDB table orders". */
  private final String action;

  private final long timeoutMillis;

  /** The option that sets the timeout, for the message. */
  private final String option;

  // Read by other threads through check.
  private volatile boolean calling;
  private volatile long since;
  private volatile @Nullable IOException lastFailure;

  /** For a source's call, which {@code read_timeout_ms} bounds. */
  public static Patience ofRead(String action, long timeoutMillis) {
    return new Patience(action, timeoutMillis, "read_timeout_ms");
  }

  public <T> T call(Call<T> call) {
    since = System.nanoTime();
    lastFailure = null;
    calling = true;
    try {
      for (int attempts = 1; ; attempts++) {
        try {
          return call.call();
        } catch (IOException e) {
          lastFailure = e;
          check();
          TimeUnit.NANOSECONDS.sleep(Math.min(Backoff.DEFAULT.nanosAfter(attempts), nanosLeft()));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ConnectorException.failedCall("Cannot " + action + ": interrupted", e);
    } finally {
      calling = false;
    }
  }

  /** Sleeps within a {@link Call}. */
  public static void pause(long nanos) throws InterruptedIOException {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /**
   * Fails if a call is under way and out of time. Another thread can thus notice one that hangs.
   */
  public void check() {
    if (calling && nanosLeft() <= 0) {
      IOException cause = lastFailure;
      throw ConnectorException.failedCall(
          "Cannot "
              + action
              + ": no success within "
              + timeoutMillis
              + " ms ("
              + option
              + "): "
              + (cause == null ? "no reply came" : cause.getMessage()),
          cause);
    }
  }

  private long nanosLeft() {
    return TimeUnit.MILLISECONDS.toNanos(timeoutMillis) - (System.nanoTime() - since);
  }
}
