package io.cloudconnectors.core.failure;

import io.cloudconnectors.core.concurrent.Ticker;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one piece of work, be it a row, a fetch or a control call, has failed for good.
 *
 * <p>Work must succeed within the timeout of its first attempt. Work that is throttled while the
 * table serves the job is only waiting its turn, so its time starts anew with each attempt. That
 * ends when the table has served nothing for ten timeouts: a small table can need many minutes to
 * pay off one large request.
 *
 * <p>Times are in nanoseconds, by the caller's clock. Thread-safe.
 */
public final class RetryDeadline {
  /** The work's own timeout follows these, which makes ten. */
  private static final int TIMEOUTS_BETWEEN_TURNS = 9;

  private final Supplier<String> subject;
  private final String missedGoal;
  private final RetryPolicy policy;
  private final TableActivity table;
  private final long timeout;
  private long since;

  /** When the next attempt could have begun, had nothing held it back. */
  private long dueAt = Ticker.NEVER;

  private int attempts;
  private int retries;
  private @Nullable ServiceFailure lastFailure;

  private RetryDeadline(
      Supplier<String> subject,
      String missedGoal,
      RetryPolicy policy,
      TableActivity table,
      long firstAttemptAt) {
    this.subject = subject;
    this.missedGoal = missedGoal;
    this.policy = policy;
    this.table = table;
    this.timeout = TimeUnit.MILLISECONDS.toNanos(policy.timeoutMillis());
    this.since = firstAttemptAt;
  }

  /** Makes the deadline of a call whose action is such as "read DynamoDB table orders". */
  public static RetryDeadline of(
      String action, RetryPolicy policy, TableActivity table, long firstAttemptAt) {
    return new RetryDeadline(
        () -> "Cannot " + action + ": ", "no success", policy, table, firstAttemptAt);
  }

  /**
   * Makes the deadline of a row. The subject gives the start of a message, which names the table
   * and the key.
   */
  public static RetryDeadline ofRow(
      Supplier<String> subject, RetryPolicy policy, TableActivity table, long firstAttemptAt) {
    return new RetryDeadline(subject, "not stored", policy, table, firstAttemptAt);
  }

  /** Notes that another attempt begins. Time in a queue behind served work does not count. */
  public synchronized void retrying(long now) {
    if (waitsItsTurn(now)) {
      since = now;
    } else if (now > dueAt && table.hasServedSince(dueAt)) {
      since += now - dueAt;
      dueAt = now;
    }
  }

  /**
   * Notes a failed attempt, and returns how long to wait before the next.
   *
   * @param usesRetry false if the attempt stored other rows, which shows that the service works
   * @throws ConnectorException if there is to be no next attempt
   */
  public synchronized long failed(ServiceFailure failure, boolean usesRetry, long now) {
    lastFailure = failure;
    if (!failure.mayPass()) {
      throw giveUp("");
    }
    if (failure.kind() == ServiceFailure.Kind.IN_DOUBT
        && usesRetry
        && retries++ == policy.maxRetries()) {
      throw giveUp(
          "gave up after "
              + policy.maxRetries()
              + " retries ("
              + policy.maxRetriesOption()
              + "): ");
    }
    attempts++;
    Duration asked = failure.retryDelay();
    long pause = asked == null ? policy.backoff().nanosAfter(attempts) : asked.toNanos();
    dueAt = now + pause;
    if (waitsItsTurn(now)) {
      return pause;
    }
    check(now);
    return Math.min(pause, expiresAt() - now);
  }

  /** How many attempts have failed. */
  public synchronized int attempts() {
    return attempts;
  }

  /** When an attempt that is under way has gone unanswered for too long. */
  public synchronized long expiresAt() {
    return since + timeout;
  }

  /** Fails if an attempt that is under way is out of time. */
  public synchronized void check(long now) {
    if (now >= expiresAt()) {
      throw giveUp(
          missedGoal
              + " within "
              + policy.timeoutMillis()
              + " ms ("
              + policy.timeoutOption()
              + "): ");
    }
  }

  private boolean waitsItsTurn(long now) {
    return lastFailure != null
        && lastFailure.kind() == ServiceFailure.Kind.THROTTLED
        && table.hasServedSince(now - TIMEOUTS_BETWEEN_TURNS * timeout);
  }

  private ConnectorException giveUp(String why) {
    return lastFailure == null
        ? ConnectorException.failedCall(subject.get() + why + "no reply came", null)
        : ConnectorException.failedCall(
            subject.get() + why + lastFailure.getMessage(), lastFailure.getCause());
  }
}
