package io.cloudconnectors.core.failure;

import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Arrays;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * A call to a service, or one entry of a call, that did not succeed. A connector says only what
 * kind of failure it is. Its message holds the service's code and words, then any advice, and never
 * a secret.
 */
public final class ServiceFailure extends IOException {
  private static final long serialVersionUID = 1L;

  /** What the failure means for another attempt. */
  public enum Kind {
    /** The table is at its capacity. The job slows down, and tries again. */
    THROTTLED,
    /** The request was not applied, for a reason that passes, such as a shard that is moving. */
    TRANSIENT,
    /** The request may or may not have been applied. Only this kind uses up a retry. */
    IN_DOUBT,
    /** The service will never take what was sent. In a write, some row is at fault. */
    BAD_ROW,
    /** No retry and no other row would mend it, as with a missing permission. */
    FATAL
  }

  @Getter private final Kind kind;
  private final String code;

  /**
   * Whether the service may apply the request even after this failure, because the client gave up
   * on it unanswered.
   */
  @Getter private final boolean mayLandLate;

  /** How long the service wants the next attempt to wait; null if it does not say. */
  @Getter private final @Nullable Duration retryDelay;

  /** The code is the service's own, for a connector that must tell some failures from others. */
  public ServiceFailure(Kind kind, String code, String message, @Nullable Throwable cause) {
    this(kind, code, message, cause, !(cause instanceof ConnectException), null);
  }

  private ServiceFailure(
      Kind kind,
      String code,
      String message,
      @Nullable Throwable cause,
      boolean unanswered,
      @Nullable Duration retryDelay) {
    super(message, cause);
    this.kind = kind;
    this.code = code;
    this.mayLandLate = kind == Kind.IN_DOUBT && unanswered;
    this.retryDelay = retryDelay;
  }

  public ServiceFailure(Kind kind, String message) {
    this(kind, "", message, null);
  }

  /** Any other IOException means that no reply came or none could be read, so it is in doubt. */
  public static ServiceFailure from(IOException e) {
    return e instanceof ServiceFailure
        ? (ServiceFailure) e
        : new ServiceFailure(
            Kind.IN_DOUBT,
            "",
            e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString(),
            e);
  }

  /** The same failure, for a caller that knows better what it means. */
  public ServiceFailure as(Kind other) {
    return new ServiceFailure(
        other,
        code,
        getMessage(),
        getCause(),
        !(getCause() instanceof ConnectException),
        retryDelay);
  }

  /** The same failure, where the service itself has said that it is done with the request. */
  public ServiceFailure answered() {
    return new ServiceFailure(kind, code, getMessage(), getCause(), false, retryDelay);
  }

  /** The same failure, where the service has asked for another attempt after this delay. */
  public ServiceFailure toRetryAfter(Duration delay) {
    return new ServiceFailure(
        mayPass() ? kind : Kind.TRANSIENT, code, getMessage(), getCause(), mayLandLate, delay);
  }

  /** Whether the service gave one of these codes, in any letter case. */
  public boolean hasCode(String... codes) {
    return Arrays.stream(codes).anyMatch(code::equalsIgnoreCase);
  }

  /** Whether the same request could succeed later. */
  public boolean mayPass() {
    return kind != Kind.BAD_ROW && kind != Kind.FATAL;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
