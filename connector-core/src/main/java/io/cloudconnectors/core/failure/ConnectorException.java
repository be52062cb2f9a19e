package io.cloudconnectors.core.failure;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.common.exception.SeaTunnelErrorCode;
import org.apache.seatunnel.common.exception.SeaTunnelRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Fails a job. The message is one line: what could not be done, where, why, and what mends it. It
 * holds no secret and no whole payload.
 */
public final class ConnectorException extends SeaTunnelRuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whose fault it is. */
  @RequiredArgsConstructor
  public enum Code implements SeaTunnelErrorCode {
    INVALID_JOB("CLOUD-01", "The job cannot run as it is written"),
    BAD_ROW("CLOUD-02", "A row cannot be carried over exactly"),
    FAILED_CALL("CLOUD-03", "A call to the service failed");

    private final String id;
    private final String description;

    @Override
    public String getCode() {
      return id;
    }

    @Override
    public String getDescription() {
      return description;
    }
  }

  @Getter private final Code code;

  /** The message without SeaTunnel's prefix. */
  @Getter private final String reason;

  private ConnectorException(Code code, String reason, @Nullable Throwable cause) {
    super(code, reason.replaceAll("\\s*\\R\\s*", " "), cause);
    this.code = code;
    this.reason = reason;
  }

  public static ConnectorException invalidJob(String reason) {
    return new ConnectorException(Code.INVALID_JOB, reason, null);
  }

  public static ConnectorException badRow(String reason) {
    return new ConnectorException(Code.BAD_ROW, reason, null);
  }

  /**
   * A row with a value that cannot be converted.
   *
   * @param action such as "write to DynamoDB table orders"
   * @param key the row's key as it is to be shown; see {@link Excerpt}
   */
  public static ConnectorException badRow(String action, Object key, BadValueException cause) {
    return badRow("Cannot " + action + ": key " + key + ", " + cause.getMessage());
  }

  public static ConnectorException failedCall(String reason, @Nullable Throwable cause) {
    return new ConnectorException(Code.FAILED_CALL, reason, cause);
  }

  /** The failure itself if it is one of ours; otherwise one that names the action. */
  public static ConnectorException from(String action, Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return failedCall(
          "This JVM ran out of memory while it tried to "
              + action
              + " ("
              + failure.getMessage()
              + "); give it more, or lower the parallelism",
          failure);
    }
    if (failure instanceof ServiceFailure) {
      return failedCall("Cannot " + action + ": " + failure.getMessage(), failure.getCause());
    }
    return failure instanceof ConnectorException
        ? (ConnectorException) failure
        : failedCall("Cannot " + action + ": " + failure, failure);
  }

  /** This failure, to be thrown once more: an exception cannot be suppressed by itself. */
  public ConnectorException again() {
    return new ConnectorException(code, reason, this);
  }
}
