package io.cloudconnectors.core.failure;

import io.cloudconnectors.core.concurrent.OwnThread;
import io.cloudconnectors.core.concurrent.Ticker;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Value;
import lombok.With;
import lombok.extern.slf4j.Slf4j;

/** For how long, how often and how soon failed work is tried again. */
@Slf4j
@Value
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public class RetryPolicy implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Keeps sums of times far from overflow. */
  private static final long LONGEST_MILLIS = TimeUnit.DAYS.toMillis(3650);

  /**
   * By this attempt a call has failed for long enough that someone may wonder what it waits for.
   */
  private static final int LOGGED_ATTEMPT = 4;

  long timeoutMillis;

  /** The option that sets the timeout, for messages. */
  String timeoutOption;

  /** How often work is repeated whose outcome is in doubt. */
  int maxRetries;

  String maxRetriesOption;
  @With Backoff backoff;

  /**
   * For how long after it was given up on a request that changes something may still be applied.
   */
  @With long lateMillis;

  /** One attempt. */
  @FunctionalInterface
  public interface Call<T> {
    T call() throws IOException;
  }

  /** A policy that only time bounds. */
  public static RetryPolicy within(long timeoutMillis, String option) {
    return new RetryPolicy(
        Math.min(timeoutMillis, LONGEST_MILLIS),
        option,
        Integer.MAX_VALUE,
        option,
        Backoff.DEFAULT,
        0);
  }

  public RetryPolicy limitedTo(int retries, String option) {
    return new RetryPolicy(timeoutMillis, timeoutOption, retries, option, backoff, lateMillis);
  }

  /**
   * Repeats a call until it succeeds, or fails the job. It is for the calls outside the pipelines,
   * which schedule their own retries by the same rule.
   *
   * @param action such as "describe DynamoDB table orders"
   */
  public <T> T call(String action, Call<T> call) {
    return OwnThread.get(() -> repeat(action, call));
  }

  private <T> T repeat(String action, Call<T> call) {
    RetryDeadline deadline = RetryDeadline.of(action, this, new TableActivity(), Ticker.now());
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          return call.call();
        } catch (IOException e) {
          ServiceFailure failure = ServiceFailure.from(e);
          long pause = deadline.failed(failure, true, Ticker.now());
          if (attempt == LOGGED_ATTEMPT) {
            log.warn(
                "Cannot {} yet, and will try for up to {} ms ({}): {}",
                action,
                timeoutMillis,
                timeoutOption,
                failure.getMessage());
          }
          TimeUnit.NANOSECONDS.sleep(pause);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ConnectorException.failedCall("Cannot " + action + ": interrupted", e);
    } catch (RuntimeException e) {
      throw ConnectorException.from(action, e);
    }
  }

  /**
   * Like {@link #call}, for a call that drops or empties a table. It returns only when no attempt
   * that went unanswered can still be applied, since that would remove what the job writes next.
   */
  public <T> T callToRemove(String action, Call<T> call) {
    AtomicLong safeAt = new AtomicLong();
    T result =
        call(
            action,
            () -> {
              try {
                return call.call();
              } catch (IOException e) {
                if (ServiceFailure.from(e).mayLandLate()) {
                  safeAt.set(Ticker.now() + TimeUnit.MILLISECONDS.toNanos(lateMillis));
                }
                throw e;
              }
            });
    try {
      pause(safeAt.get() - Ticker.now());
    } catch (InterruptedIOException e) {
      throw ConnectorException.failedCall("Cannot " + action + ": interrupted", e);
    }
    return result;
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
}
