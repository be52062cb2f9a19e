package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.ConnectorException;
import io.cloudconnectors.core.source.Throttled;
import java.io.IOException;
import java.util.Objects;
import lombok.Getter;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** An error that DynamoDB answered with. */
public final class ServiceError extends IOException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_MESSAGE_LENGTH = 400;

  /** What the caller can do about it. */
  public enum Kind {
    THROTTLED,
    PASSING,
    /** The request holds something that the service will never take. */
    INVALID,
    DENIED,
    NO_TABLE,
    FATAL
  }

  @Getter private final String code;
  @Getter private final Kind kind;

  ServiceError(int status, String type, @Nullable String message, @Nullable String requestId) {
    super(
        codeOf(type, status)
            + ": "
            + gist(message)
            + (requestId == null ? "" : " (request " + requestId + ")"));
    this.code = codeOf(type, status);
    // A disabled encryption key is reported as if the request were at fault.
    this.kind = gist(message).startsWith("KMS ") ? Kind.FATAL : kindOf(code, status);
  }

  public static ServiceError of(AwsServiceException e) {
    return new ServiceError(
        e.statusCode(),
        Objects.toString(e.awsErrorDetails().errorCode(), ""),
        e.awsErrorDetails().errorMessage(),
        e.requestId());
  }

  /** Whether another attempt could succeed. */
  public boolean mayPass() {
    return kind == Kind.THROTTLED || kind == Kind.PASSING;
  }

  /**
   * The failure of a job that cannot go on.
   *
   * @param operation the call, which is also its IAM action
   */
  public ConnectorException fatal(String operation, TableAddress table) {
    String remedy = "";
    if (kind == Kind.DENIED) {
      remedy = "; allow dynamodb:" + operation + " for this role";
    } else if (kind == Kind.NO_TABLE) {
      remedy = "; check the options table and region";
    }
    return ConnectorException.failedCall(
        operation + " failed on " + table + ": " + getMessage() + remedy, null);
  }

  /** Returns what a read is to throw if the error may pass, and throws the job's failure if not. */
  IOException ofRead(String operation, TableAddress table) {
    if (!mayPass()) {
      throw fatal(operation, table);
    }
    return kind == Kind.THROTTLED ? new Throttled(this) : this;
  }

  /** A type is like "com.amazonaws.dynamodb.v20120810#ResourceNotFoundException". */
  private static String codeOf(String type, int status) {
    return type.isEmpty() ? "HTTP " + status : type.substring(type.indexOf('#') + 1);
  }

  /** Past its first line, a signature error quotes the request's headers with the session token. */
  private static String gist(@Nullable String message) {
    String line = message == null ? "no message" : message.split("\\R", 2)[0];
    return line.substring(0, Math.min(line.length(), MAX_MESSAGE_LENGTH));
  }

  private static Kind kindOf(String code, int status) {
    switch (code) {
      case "ProvisionedThroughputExceededException":
      case "ThrottlingException":
      case "RequestLimitExceeded":
      case "LimitExceededException":
      case "HTTP 429":
        return Kind.THROTTLED;
      case "ReplicatedWriteConflictException":
      case "TransactionConflictException":
      case "ExpiredTokenException":
        return Kind.PASSING;
      case "ValidationException":
      case "ItemCollectionSizeLimitExceededException":
      case "HTTP 413":
        return Kind.INVALID;
      case "AccessDeniedException":
        return Kind.DENIED;
      case "ResourceNotFoundException":
        return Kind.NO_TABLE;
      default:
        return status >= 500 || status == 408 ? Kind.PASSING : Kind.FATAL;
    }
  }
}
