package io.cloudconnectors.core.failure;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.common.exception.SeaTunnelErrorCode;
import org.apache.seatunnel.common.exception.SeaTunnelRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Fails a job. The message's first line says what could not be done, where, why, and what mends it.
 * It holds no secret and no whole payload.
 */
public final class ConnectorException extends SeaTunnelRuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_LINE = 300;
  private static final String ELLIPSIS = " [...]";

  /** Whose fault it is. */
  @RequiredArgsConstructor
  public enum Code implements SeaTunnelErrorCode {
    INVALID_JOB("CLOUD-01", "The job cannot run as it is written"),
    BAD_ROW("CLOUD-02", "A row cannot be carried over exactly"),
    FAILED_CALL("CLOUD-03", "A call to the service failed"),
    NOT_VERIFIED("CLOUD-04", "The table differs from the job's rows");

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

  /** What the failures of rows that are bad in the same way have in common. */
  @Getter private final String kind;

  private ConnectorException(Code code, String reason, @Nullable Throwable cause) {
    this(code, reason, cause, BadValueException.withoutValues(reason));
  }

  private ConnectorException(Code code, String reason, @Nullable Throwable cause, String kind) {
    super(code, headed(reason.replaceAll("\\s*\\R\\s*", " ")), cause);
    this.code = code;
    this.reason = reason;
    this.kind = kind;
  }

  /**
   * A long reason follows whole on a second line. The first keeps its start and its end, which has
   * the remedy.
   */
  private static String headed(String reason) {
    if (reason.length() <= LONGEST_LINE) {
      return reason;
    }
    int head = Math.max(reason.lastIndexOf(' ', LONGEST_LINE / 2), LONGEST_LINE / 4);
    int tail = reason.indexOf(' ', reason.length() - LONGEST_LINE / 2 + ELLIPSIS.length());
    return reason.substring(0, head)
        + ELLIPSIS
        + (tail < 0 ? "" : reason.substring(tail))
        + "\nIn full: "
        + reason;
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
    return new ConnectorException(
        Code.BAD_ROW,
        "Cannot " + action + ": key " + key + ", " + cause.getMessage(),
        null,
        cause.kind());
  }

  public static ConnectorException notVerified(String reason) {
    return new ConnectorException(Code.NOT_VERIFIED, reason, null);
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
